/// Sampling a glowing triangle from a point: by solid angle where it looks large, else by area.
#pragma once

#include <lucida/math/warp.h>

#include "light/light_set.h"
#include "trace/placing.h"

namespace lucida {

/// `w` holds the weights of the second and third corner.
LUCIDA_KERNEL SurfacePoint point_on(const Emitter& e, Vec2 w) {
    const Vec3 position = e.corner + (e.edge1 * w.x + e.edge2 * w.y);
    const Vec3 normal = unit_normal(e.edge1, e.edge2) * e.front;
    const float error = triangle_error(position, normal, e.edge1, e.edge2) * (e.instance == 0 ? 1.0F : 16.0F);
    return {position, error, normal, e.uv + e.uv_edge1 * w.x + e.uv_edge2 * w.y};
}

/// A triangle as a point sees it.
struct TriangleLight {
    LUCIDA_KERNEL static TriangleLight of(const Emitter& e, Vec3 from) {
        const Vec3 offset = e.corner - from;
        const Vec3 scales{1 / length(offset), 1 / length(offset + e.edge1), 1 / length(offset + e.edge2)};
        const Vec3 a = offset * scales.x;
        const Vec3 b = (offset + e.edge1) * scales.y;
        const Vec3 c = (offset + e.edge2) * scales.z;
        // Van Oosterom and Strackee 1983, with the triple product taken from the edges, where nothing cancels.
        const float height = -dot(offset, cross(e.edge1, e.edge2)) * e.front;
        const float volume = abs(height) * scales.x * scales.y * scales.z;
        return {a, b, c, height, volume, 2 * atan2(volume, 1 + dot(a, b) + dot(b, c) + dot(a, c))};
    }

    /// Evenly over its solid angle (Peters 2021, "BRDF Importance Sampling for Polygonal Lights").
    LUCIDA_KERNEL Vec3 direction(Vec2 random) const {
        const SinCos half = sincos(random.x * solid_angle / 2);
        const Vec3 mirror =
            a * (volume * half.cos - (dot(a, c) + dot(b, c)) * half.sin) + c * ((1 + dot(a, b)) * half.sin);
        const Vec3 cut = mirror * (2 * dot(a, mirror) / length_squared(mirror)) - a;
        const Vec3 chord = cut - b;
        const float full_drop = length_squared(chord) / 2;
        const float drop = full_drop * random.y;
        const float along = safe_sqrt(random.y * (2 - drop) / (2 - full_drop));
        return b * (1 - drop + along * full_drop) + chord * along;
    }

    /// Over solid angle, for a point at this distance; zero from behind.
    LUCIDA_KERNEL float pdf(float distance) const {
        const float density =
            (looks_large() ? 1 : 2 * distance * distance * distance) / (looks_large() ? solid_angle : height);
        return height > 0 ? density : 0;
    }

    /// Below this, sampling by area is as good, and rounding would skew the other way.
    LUCIDA_KERNEL bool looks_large() const { return solid_angle > 0.005F && solid_angle < 6.2F; }

    Vec3 a;  ///< Toward the corners.
    Vec3 b;
    Vec3 c;
    float height = 0;
    float volume = 0;
    float solid_angle = 0;
};

}  // namespace lucida
