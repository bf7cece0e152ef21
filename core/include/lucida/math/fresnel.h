/// Reflection and refraction at a smooth boundary, for unpolarised light. Cosines are positive, and `eta` is the
/// index on the far side over that on the near side.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/vector.h>

namespace lucida {

LUCIDA_KERNEL Vec3 reflect(Vec3 w) { return {-w.x, -w.y, w.z}; }
LUCIDA_KERNEL Vec3 reflect(Vec3 w, Vec3 normal) { return normal * (2 * dot(w, normal)) - w; }

/// Snell's law: the cosine on the far side, or zero under total internal reflection.
LUCIDA_KERNEL float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1 - (1 - cosine * cosine) / (eta * eta));
}

/// Through the plane z = 0, from either side. Like `w`, the result points away from the surface.
LUCIDA_KERNEL Vec3 refract(Vec3 w, float eta) {
    return {-w.x / eta, -w.y / eta, copysign(refracted_cosine(w.z, eta), -w.z)};
}

/// `normal` is on `w`'s side.
LUCIDA_KERNEL Vec3 refract(Vec3 w, Vec3 normal, float eta) {
    const float cosine = dot(w, normal);
    return normal * (cosine / eta - refracted_cosine(cosine, eta)) - w / eta;
}

/// The share of light that a clear material reflects.
LUCIDA_KERNEL float fresnel_dielectric(float cosine, float eta) {
    const float near = max(cosine, 1e-7F);
    const float far = refracted_cosine(near, eta);
    const float perpendicular = (near - eta * far) / (near + eta * far);
    const float parallel = (eta * near - far) / (eta * near + far);
    return (square(perpendicular) + square(parallel)) / 2;
}

/// The same for the complex index eta + i k.
LUCIDA_KERNEL float fresnel_conductor(float cosine, float eta, float k) {
    const float cos2 = cosine * cosine;
    const float sin2 = 1 - cos2;
    // The square of index times the refracted cosine, as a complex number.
    const float real = eta * eta - k * k - sin2;
    const float modulus = sqrt(square(real) + square(2 * eta * k));
    const float mixed = cosine * safe_sqrt(2 * (modulus + real));
    const float parallel = cos2 * modulus + sin2 * sin2;
    return (modulus + cos2 - mixed) * parallel / max((modulus + cos2 + mixed) * (parallel + mixed * sin2), 1e-30F);
}

LUCIDA_KERNEL Color fresnel_conductor(float cosine, Color eta, Color k) {
    return {fresnel_conductor(cosine, eta.r, k.r), fresnel_conductor(cosine, eta.g, k.g),
            fresnel_conductor(cosine, eta.b, k.b)};
}

/// (1 - cosine)^5, by which Schlick's approximation (1994) moves from the head-on reflectance to 1.
LUCIDA_KERNEL float schlick_weight(float cosine) {
    const float rest = clamp(1 - cosine, 0.0F, 1.0F);
    return square(square(rest)) * rest;
}

/// The share of light from all directions that a clear material reflects.
inline float diffuse_fresnel(float eta) {
    // From the denser side the integrand has a kink, so that case follows from the other by reciprocity.
    const float denser = max(eta, 1 / eta);
    constexpr int steps = 64;
    float outside = 0;
    for (int i = 0; i < steps; ++i) {
        const float cosine = (static_cast<float>(i) + 0.5F) / steps;
        outside += fresnel_dielectric(cosine, denser) * cosine * (2.0F / steps);
    }
    return eta < 1 ? 1 - (1 - outside) * eta * eta : outside;
}

}  // namespace lucida
