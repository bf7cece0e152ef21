/// What the principled materials share: Burley 2012, "Physically Based Shading at Disney", and 2015, "Extending the
/// Disney BRDF to a BSDF with Integrated Subsurface Scattering", in the form that Mitsuba 3 gives them.
#pragma once

#include <lucida/material.h>
#include <lucida/math/microfacet.h>
#include <lucida/math/select.h>

namespace lucida {

struct Disney {
    /// The lobes are added, not layered, so a white base sends back a few percent more light than it gets.
    static constexpr bool physical = false;

    Color base_color = 0.5F;
    float roughness = 0.5F;
    float anisotropic = 0;
    float spec_trans = 0;
    float eta = 1.5F;
    float spec_tint = 0;
    float sheen = 0;
    float sheen_tint = 0;
    float flatness = 0;
    float sampling_rate = 1;

    template <class T>
    static void declare(Description<T>& about) {
        about.textured(&T::base_color, "base_color", "Colour of the surface").range(0, 1);
        about.textured(&T::roughness, "roughness", "0 is polished, 1 dull").range(0, 1);
        about.textured(&T::anisotropic, "anisotropic", "Stretches highlights along the u tangent").range(0, 1);
        about.textured(&T::spec_trans, "spec_trans", "0 is opaque, 1 glass").range(0, 1);
        about.textured(&T::spec_tint, "spec_tint", "Tints highlights toward the base colour").range(0, 1);
        about.textured(&T::sheen, "sheen", "Brightens the rim, as on cloth").range(0, 1);
        about.textured(&T::sheen_tint, "sheen_tint", "Tints the sheen toward the base colour").range(0, 1);
        about.textured(&T::flatness, "flatness", "Flattens the shading, as light under the skin does").range(0, 1);
    }

    /// Lobes are sampled by their weights, whatever these say.
    template <class T>
    static void accept_sampling_rates(Description<T>& about, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) about.value(&T::sampling_rate, name, "Has no effect").at_least(0);
    }

    LUCIDA_KERNEL Color albedo() const { return base_color; }

    LUCIDA_KERNEL Microfacets facets(float perceived) const {
        const float aspect = sqrt(max(1 - 0.9F * anisotropic, 0.01F));
        return {Distribution::ggx, max(square(perceived) / aspect, 1e-3F), max(square(perceived) * aspect, 1e-3F)};
    }

    /// The base colour at a luminance of 1.
    LUCIDA_KERNEL Color hue() const { return (base_color + 1e-12F) / (luminance(base_color) + 1e-12F); }

    /// Schlick's weight, by the angle on the less dense side.
    LUCIDA_KERNEL float grazing(float cosine) const {
        return schlick_weight(eta >= 1 ? cosine : refracted_cosine(cosine, eta));
    }

    /// What a facet that is no metal reflects, given the `exact` Fresnel factor.
    LUCIDA_KERNEL Color tinted_fresnel(float cosine, float exact) const {
        const Color head_on = hue() * square((eta - 1) / (eta + 1));
        return lerp(Color(exact), lerp(head_on, Color(1), grazing(cosine)), spec_tint);
    }

    /// These two include the cosine of wi. `half` is the cosine between either direction and the half vector.
    LUCIDA_KERNEL Color matte(float cos_o, float cos_i, float half) const {
        const float out = schlick_weight(cos_o);
        const float in = schlick_weight(cos_i);
        const float rim = roughness * half * half;
        const float diffuse = (1 - out / 2) * (1 - in / 2) + 2 * rim * (out + in + out * in * (2 * rim - 1));
        const float below = lerp(1.0F, rim, out) * lerp(1.0F, rim, in);
        const float subsurface = 1.25F * (below * (1 / max(cos_o + cos_i, 1e-6F) - 0.5F) + 0.5F);
        return base_color * (lerp(diffuse, subsurface, flatness) * cos_i * inv_pi);
    }

    LUCIDA_KERNEL Color cloth(float cos_i, float half) const {
        return lerp(Color(1), hue(), sheen_tint) * (sheen * schlick_weight(half) * cos_i);
    }
};

}  // namespace lucida
