#pragma once

#include "coat.h"
#include "roughness.h"

namespace lucida {

/// A kind of Coat with a kind of Roughness. `Material` derives from it, and has what coat.h asks for.
template <class Material, class CoatKind, class RoughnessKind>
struct RoughCoat : CoatKind, RoughnessKind {  // NOLINT(bugprone-crtp-constructor-accessibility): an aggregate
    static void declare(Description<Material>& about) {
        CoatKind::declare(about);
        RoughnessKind::declare(about);
    }

    void prepare(Setup& setup) {
        CoatKind::prepare(setup);
        RoughnessKind::prepare(setup);
    }

    LUCIDA_KERNEL Lobe lobes() const { return Lobe::diffuse | this->lobe(); }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        const auto& m = static_cast<const Material&>(*this);
        if (min(wo.z, wi.z) <= 0) return {};
        const Scattering base = evaluate_smooth_coat(m, wo, wi);
        if (m.is_smooth()) return base;
        const FacetPath path = m.facets().reflection(wo, wi);
        return {.value = base.value + m.specular_reflectance * (fresnel_dielectric(path.cosine, m.eta) * path.value),
                .pdf = base.pdf + m.coat_chance(m.transmittance(wo.z)) * path.pdf};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        const auto& m = static_cast<const Material&>(*this);
        if (m.is_smooth()) return sample_smooth_coat(m, wo, random);
        const bool glossy = random.choice < m.coat_chance(m.transmittance(wo.z));
        const Vec3 mirrored = reflect(wo, m.facets().sample_visible(wo, random.direction));
        const Vec3 matte = cosine_hemisphere(random.direction);
        const Vec3 wi = select(glossy, mirrored, matte);
        const Scattering both = evaluate(wo, wi);
        if (!(both.pdf > 0)) return {};
        return {wi, both.value / both.pdf, both.pdf, glossy ? Lobe::glossy : Lobe::diffuse};
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        if (!this->is_smooth()) return {};
        return Coat::specular_rays(wo);
    }
};

}  // namespace lucida
