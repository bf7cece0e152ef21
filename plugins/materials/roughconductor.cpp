#include "conductor.h"
#include "roughness.h"

namespace lucida {

struct RoughConductor : Conductor, BrushedRoughness {
    static void describe(Description<RoughConductor>& about) {
        about.summary("Rough or brushed metal.");
        Conductor::declare(about);
        BrushedRoughness::declare(about);
    }

    void prepare(Setup& setup) {
        Conductor::prepare(setup);
        BrushedRoughness::prepare(setup);
    }

    LUCIDA_KERNEL Lobe lobes() const { return lobe(); }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (is_smooth() || wo.z <= 0 || wi.z <= 0) return {};
        const FacetPath path = facets().reflection(wo, wi);
        return {.value = reflectance(path.cosine) * path.value, .pdf = path.pdf};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        if (is_smooth()) return Conductor::sample(wo, random);
        const Vec3 normal = facets().sample_visible(wo, random.direction);
        const Vec3 wi = reflect(wo, normal);
        if (wo.z <= 0 || wi.z <= 0) return {};
        const FacetPath path = facets().reflection(wo, wi, normal);
        return {
            .wi = wi, .weight = reflectance(path.cosine) * facets().masking(wi), .pdf = path.pdf, .lobe = Lobe::glossy};
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        if (!is_smooth()) return {};
        return Conductor::specular_rays(wo);
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::RoughConductor, "roughconductor")
