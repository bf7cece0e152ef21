/// A clear coat over a matte base, for all the plastics. `Material` has Coat's members, and
///
///     float transmittance(float cosine) const;     the share of light that enters the coat
///     Color base() const;                          the base's colour, with all that happens under the coat
#pragma once

#include "boundary.h"

#include <lucida/math/microfacet.h>
#include <lucida/math/select.h>

namespace lucida {

struct Coat : Boundary {
    Color diffuse_reflectance = 0.5F;

    constexpr Coat() { eta = 1.49F; }

    template <class T>
    static void declare(Description<T>& about) {
        about.textured(&T::diffuse_reflectance, "diffuse_reflectance", "Colour of the base under the coat").range(0, 1);
        Boundary::declare(about);
    }

    LUCIDA_KERNEL Color albedo() const { return diffuse_reflectance; }
    LUCIDA_KERNEL float transmittance(float cosine) const { return 1 - fresnel_dielectric(cosine, eta); }

    /// How often to sample the coat's reflection, given the share of light that enters it.
    LUCIDA_KERNEL float coat_chance(float entering) const {
        const float coat = (1 - entering) * mean(specular_reflectance);
        return coat / max(coat + entering * mean(diffuse_reflectance), 1e-20F);
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        return {.reflected = {reflect(wo), specular_reflectance * (wo.z > 0 ? fresnel_dielectric(wo.z, eta) : 0)}};
    }
};

template <class Material>
LUCIDA_KERNEL Scattering evaluate_smooth_coat(const Material& m, Vec3 wo, Vec3 wi) {
    if (min(wo.z, wi.z) <= 0) return {};
    const float entering = m.transmittance(wo.z);
    return {.value = m.base() * (entering * m.transmittance(wi.z) * wi.z * inv_pi),
            .pdf = (1 - m.coat_chance(entering)) * wi.z * inv_pi};
}

template <class Material>
LUCIDA_KERNEL Bounce sample_smooth_coat(const Material& m, Vec3 wo, Random random) {
    if (wo.z <= 0) return {};
    const float entering = m.transmittance(wo.z);
    const float chance = m.coat_chance(entering);
    if (random.choice < chance) {
        const Color weight = m.specular_reflectance * ((1 - entering) / chance);
        return {.wi = reflect(wo), .weight = weight, .pdf = chance, .lobe = Lobe::specular};
    }
    const Vec3 wi = cosine_hemisphere(random.direction);
    const Scattering base = evaluate_smooth_coat(m, wo, wi);
    return {.wi = wi, .weight = base.value / base.pdf, .pdf = base.pdf, .lobe = Lobe::diffuse};
}

/// A coat whose underside sends light back to the base again and again.
struct TrappingCoat : Coat {
    Flag nonlinear = false;
    float trapped = 0;  ///< The share of the base's light that the coat returns to it.

    template <class T>
    static void declare(Description<T>& about) {
        Coat::declare(about);
        about.value(&T::nonlinear, "nonlinear", "Let bounces under the coat deepen the colour, as on wet things");
    }

    void prepare(Setup& setup) {
        Coat::prepare(setup);
        trapped = diffuse_fresnel(1 / eta);
    }

    LUCIDA_KERNEL Color base() const {
        const auto channel = [this](float color) LUCIDA_LAMBDA {
            return color / (max(1 - trapped * (nonlinear ? min(color, 1.0F) : 1), 1e-6F) * eta * eta);
        };
        return {channel(diffuse_reflectance.r), channel(diffuse_reflectance.g), channel(diffuse_reflectance.b)};
    }
};

}  // namespace lucida
