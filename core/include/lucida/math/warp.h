/// Maps from the unit square to other domains, and what else sampling needs.
#pragma once

#include <lucida/math/functions.h>
#include <lucida/math/vector.h>

namespace lucida {

/// Four numbers in [0, 1), stratified together where the sampler can.
struct Random {
    Vec2 direction;
    float choice = 0;  ///< For picking among lobes or lights.
    float extra = 0;   ///< Kept for the integrator.
};

/// Uniform on the unit disk, with little distortion (Shirley and Chiu 1997).
LUCIDA_KERNEL Vec2 uniform_disk(Vec2 u) {
    const float x = 2 * u.x - 1;
    const float y = 2 * u.y - 1;
    const bool wide = abs(x) > abs(y);
    const float radius = wide ? x : y;
    const SinCos turn = sincos(pi / 4 * (wide ? y : x) / (radius == 0 ? 1 : radius));
    return Vec2{wide ? turn.cos : turn.sin, wide ? turn.sin : turn.cos} * radius;
}

/// About +z, with density z / pi.
LUCIDA_KERNEL Vec3 cosine_hemisphere(Vec2 u) {
    const Vec2 p = uniform_disk(u);
    return {p.x, p.y, sqrt(max(1 - dot(p, p), 1e-10F))};
}

/// Uniform on the cap about +z whose height is `height` = 1 - cos(half angle); density 1 / (2 pi height).
LUCIDA_KERNEL Vec3 uniform_cap(Vec2 u, float height) {
    const Vec2 p = uniform_disk(u);
    const float drop = height * dot(p, p);
    const float widen = safe_sqrt(height * (2 - drop));
    return {p.x * widen, p.y * widen, 1 - drop};
}

LUCIDA_KERNEL Vec3 uniform_sphere(Vec2 u) {
    const float z = 1 - 2 * u.y;
    const float radius = safe_sqrt(1 - z * z);
    const SinCos turn = sincos(2 * pi * u.x);
    return {radius * turn.cos, radius * turn.sin, z};
}

/// The weights of a triangle's second and third corner (Heitz 2019, "A Low-Distortion Map Between Triangle and
/// Square").
LUCIDA_KERNEL Vec2 uniform_triangle(Vec2 u) {
    const float shift = min(u.x, u.y) / 2;
    return {u.x - shift, u.y - shift};
}

/// The angle about +z from +x, as a share of a turn in [0, 1].
LUCIDA_KERNEL float azimuth_share(float x, float y) {
    const float share = atan2(y, x) * (inv_pi / 2);
    return share < 0 ? share + 1 : share;
}

/// Veach's power heuristic: the weight of the strategy that was `used`.
LUCIDA_KERNEL float power_heuristic(float used, float other) { return used > 0 ? 1 / (1 + square(other / used)) : 0; }

}  // namespace lucida
