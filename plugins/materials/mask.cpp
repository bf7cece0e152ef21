#include "either.h"

namespace lucida {

struct Mask {
    Ref<Material> material;
    float opacity = 0.5F;

    static void describe(Description<Mask>& about) {
        about.summary("Cuts holes in a material, or makes it partly see-through.");
        about.nested(&Mask::material, "material", "Material of what remains").required().any_name();
        about.opacity(&Mask::opacity, "opacity", "1 is solid, 0 a hole; an image with alpha gives that").range(0, 1);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::straight; }
    LUCIDA_KERNEL Choice choose(const Approach& at) const { return either({}, material, opacity, at.random); }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Mask, "mask")
