#include "coat.h"
#include "roughness.h"

namespace lucida {

/// Baek et al. 2018, "Simultaneous Acquisition of Polarimetric SVBRDF and Normals", without the polarisation.
struct PolarizedPlastic : Coat, BrushedRoughness {
    static void describe(Description<PolarizedPlastic>& about) {
        about.summary("Rough plastic in which light meets the base only once.");
        Coat::declare(about);
        BrushedRoughness::declare(about);
    }

    void prepare(Setup& setup) {
        Coat::prepare(setup);
        BrushedRoughness::prepare(setup);
    }

    LUCIDA_KERNEL Lobe lobes() const { return Lobe::diffuse | lobe(); }
    LUCIDA_KERNEL Color base() const { return diffuse_reflectance; }
    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const { return evaluate_rough_coat(*this, wo, wi); }
    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const { return sample_rough_coat(*this, wo, random); }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        if (!is_smooth()) return {};
        return Coat::specular_rays(wo);
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::PolarizedPlastic, "pplastic")
