#include "dielectric.h"
#include "roughness.h"

namespace lucida {

/// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". A ray from below is handled as its
/// opposite from above.
struct RoughDielectric : Dielectric, BrushedRoughness {
    static void describe(Description<RoughDielectric>& about) {
        about.summary("Frosted glass.");
        Dielectric::declare(about);
        BrushedRoughness::declare(about);
    }

    void prepare(Setup& setup) {
        Dielectric::prepare(setup);
        BrushedRoughness::prepare(setup);
        // Between equal indices no facet bends light.
        if (abs(eta - 1) < 1e-3F) distribution = Distribution::smooth;
    }

    LUCIDA_KERNEL Lobe lobes() const { return lobe() | Lobe::transmission; }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (is_smooth()) return {};
        const Vec3 near = wo * sign(wo.z);
        const Vec3 far = wi * sign(wo.z);
        const bool reflects = far.z > 0;
        const float ratio = eta_from(wo);
        const float step = reflects ? 1 : ratio;
        const FacetPath path = facets().crossing(near, far, Microfacets::joining(near, far, step), ratio);
        const float reflected = fresnel_dielectric(path.cosine, ratio);
        const float chance = reflects ? reflected : 1 - reflected;
        return {.value = tint(reflects) * (chance * path.value), .pdf = chance * path.pdf, .eta = step};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        if (is_smooth()) return Dielectric::sample(wo, random);
        const Vec3 near = wo * sign(wo.z);
        const float ratio = eta_from(wo);
        const Vec3 normal = facets().sample_visible(near, random.direction);
        const float reflected = fresnel_dielectric(dot(near, normal), ratio);
        const bool reflects = random.choice < reflected;
        const Vec3 far = reflects ? reflect(near, normal) : refract(near, normal, ratio);
        const float pdf = facets().crossing(near, far, normal, ratio).pdf * (reflects ? reflected : 1 - reflected);
        if (!(pdf > 0)) return {};
        return {.wi = far * sign(wo.z),
                .weight = tint(reflects) * facets().masking(far),
                .pdf = pdf,
                .lobe = reflects ? Lobe::glossy : Lobe::glossy | Lobe::transmission,
                .eta = reflects ? 1 : ratio};
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        if (!is_smooth()) return {};
        return Dielectric::specular_rays(wo);
    }

    LUCIDA_KERNEL Color pass_through(Vec3 wo) const {
        if (!is_smooth()) return {};
        return Dielectric::pass_through(wo);
    }

    LUCIDA_KERNEL Color tint(bool reflects) const {
        return lerp(specular_transmittance, specular_reflectance, reflects ? 1 : 0);
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::RoughDielectric, "roughdielectric")
