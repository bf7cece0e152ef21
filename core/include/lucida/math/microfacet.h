/// Rough surfaces as many small mirrors (Walter et al. 2007), with Smith's separable masking. Directions are in the
/// shading frame; `wo` and facet normals have z > 0.
#pragma once

#include <lucida/math/fresnel.h>
#include <lucida/math/warp.h>

namespace lucida {

/// The inverse of `erf` inside (-1, 1) (Giles 2010, "Approximating the erfinv function").
LUCIDA_KERNEL float inverse_erf(float x) {
    const float w = -log((1 - x) * (1 + x));
    const float middle = polynomial(w - 2.5F, 1.50140941F, 0.246640727F, -4.17768164e-3F, -1.25372503e-3F,
                                    2.1858087e-4F, -4.39150654e-6F, -3.5233877e-6F, 3.43273939e-7F, 2.81022636e-8F);
    const float tail = polynomial(safe_sqrt(w) - 3, 2.83297682F, 1.00167406F, 9.43887047e-3F, -7.6224613e-3F,
                                  5.73950773e-3F, -3.67342844e-3F, 1.34934322e-3F, 1.00950558e-4F, -2.00214257e-4F);
    return x * (w < 5 ? middle : tail);
}

/// `smooth` is for materials to mark a roughness of zero, which `Microfacets` does not handle.
enum class Distribution { beckmann, ggx, smooth };

/// How the facets take light from one direction to another, before Fresnel's factor.
struct FacetPath {
    float value = 0;   ///< The BSDF times |wi.z|.
    float pdf = 0;     ///< Of wi, when the facet comes from `sample_visible`.
    float cosine = 1;  ///< Between wo and the facet's normal.
};

struct Microfacets {
    /// Narrower lobes are lost to rounding.
    static constexpr float least_alpha = 1e-4F;

    Distribution distribution;
    float alpha_u;
    float alpha_v;

    LUCIDA_KERNEL Microfacets(Distribution kind, float along_u, float along_v)
        : distribution(kind), alpha_u(max(along_u, least_alpha)), alpha_v(max(along_v, least_alpha)) {}

    /// D: facet area per solid angle of normals, over a unit of surface.
    LUCIDA_KERNEL float density(Vec3 normal) const {
        const float lean = square(normal.x / alpha_u) + square(normal.y / alpha_v);
        const float z2 = max(square(normal.z), 1e-12F);
        if (distribution == Distribution::ggx) return 1 / (pi * alpha_u * alpha_v * square(lean + z2));
        return exp(-lean / z2) / (pi * alpha_u * alpha_v * square(z2));
    }

    /// The area that the facets facing `w` present to it: |w.z| / G1. Beckmann's is Walter's rational fit.
    LUCIDA_KERNEL float projected_area(Vec3 w) const {
        const float z = abs(w.z);
        const float spread2 = square(w.x * alpha_u) + square(w.y * alpha_v);
        if (distribution == Distribution::ggx) return (z + sqrt(z * z + spread2)) / 2;
        const float spread = sqrt(spread2);
        const float fit = (spread2 + 2.276F * z * spread + 2.577F * z * z) / (3.535F * spread + 2.181F * z);
        return z < 1.6F * spread ? max(fit, z) : z;
    }

    /// G1: the share of the facets facing `w` that it can see.
    LUCIDA_KERNEL float masking(Vec3 w) const { return abs(w.z) / projected_area(w); }

    /// A facet normal, in proportion to the area that `wo` sees of it.
    LUCIDA_KERNEL Vec3 sample_visible(Vec3 wo, Vec2 random) const {
        const Vec3 view = normalize({wo.x * alpha_u, wo.y * alpha_v, wo.z});
        const Vec3 normal = distribution == Distribution::ggx ? unit_ggx(view, random) : unit_beckmann(view, random);
        return normalize({normal.x * alpha_u, normal.y * alpha_v, max(normal.z, 1e-7F)});
    }

    /// For wi.z > 0.
    LUCIDA_KERNEL FacetPath reflection(Vec3 wo, Vec3 wi) const { return reflection(wo, wi, normalize(wo + wi)); }

    LUCIDA_KERNEL FacetPath reflection(Vec3 wo, Vec3 wi, Vec3 normal) const {
        const float pdf = density(normal) / (4 * projected_area(wo));
        return {.value = pdf * masking(wi), .pdf = pdf, .cosine = dot(wo, normal)};
    }

    /// The normal of the facet that joins two directions: by reflection for an `eta` of 1, else by refraction.
    LUCIDA_KERNEL static Vec3 joining(Vec3 wo, Vec3 wi, float eta) {
        const Vec3 sum = wo + wi * eta;
        return sum / copysign(sqrt(max(length_squared(sum), 1e-30F)), sum.z);
    }

    /// Reflection or refraction at a facet, by wi's side. `eta` is the index below over that above.
    LUCIDA_KERNEL FacetPath crossing(Vec3 wo, Vec3 wi, Vec3 normal, float eta) const {
        const float near = dot(wo, normal);
        const float far = dot(wi, normal);
        const float bending = near * abs(far) * eta * eta / max(square(near + eta * far), 1e-12F);
        const float spread = near > 0 && far * wi.z > 0 ? (wi.z > 0 ? 0.25F : bending) : 0;
        const float pdf = density(normal) * spread / projected_area(wo);
        return {.value = pdf * masking(wi), .pdf = pdf, .cosine = near};
    }

private:
    /// Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
    LUCIDA_KERNEL static Vec3 unit_ggx(Vec3 view, Vec2 random) { return uniform_cap(random, 1 + view.z) + view; }

    /// Inverts the distribution of the slope toward the viewer, from a guess like that of Jakob 2014, "An Improved
    /// Visible Normal Sampling Routine for the Beckmann Distribution". One step of Halley's method then misplaces
    /// under 0.03% of the samples.
    LUCIDA_KERNEL static Vec3 unit_beckmann(Vec3 view, Vec2 random) {
        constexpr float edge = 1e-6F;
        constexpr float inv_sqrt_pi = 0.564189584F;
        const float across = sqrt(square(view.x) + square(view.y));
        const float steepest = min(view.z / across, 4.0F);
        const float span = 1 + erf(steepest);
        const float share = clamp(random.x, edge, 1 - edge);
        const float target = share * (view.z * span + across * inv_sqrt_pi * exp(-square(steepest)));

        const float power = 1 - 0.74F * across + 0.18F * (1 - view.z);
        const float below = clamp(span * (1 - exp(log(1 - share) * power)), edge, 2 - edge);
        const float guess = inverse_erf(below - 1);
        // The error and its two derivatives, all over the Gaussian at the guess.
        const float excess = (view.z * below - target) * exp(square(guess)) / (2 * inv_sqrt_pi) + across / 2;
        const float first = max(view.z - guess * across, edge);
        const float second = -across - 2 * guess * first;
        const float step = excess * first / max(square(first) - excess * second / 2, square(first) / 3);
        const float toward = min(guess - step, steepest);

        const float aside = inverse_erf(clamp(2 * random.y - 1, edge - 1, 1 - edge));
        const float x = across > edge ? view.x / across : 1;
        const float y = across > edge ? view.y / across : 0;
        return {y * aside - x * toward, -y * toward - x * aside, 1};
    }
};

}  // namespace lucida
