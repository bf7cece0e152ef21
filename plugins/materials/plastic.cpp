#include "coat.h"

namespace lucida {

struct Plastic : TrappingCoat {
    static void describe(Description<Plastic>& about) {
        about.summary("A matte colour under a polished clear coat.");
        declare(about);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::diffuse | Lobe::specular; }
    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const { return evaluate_smooth_coat(*this, wo, wi); }
    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const { return sample_smooth_coat(*this, wo, random); }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Plastic, "plastic")
