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

class TriangleLight {
public:
    LUCIDA_KERNEL TriangleLight(const Emitter& triangle, Vec3 receiver)
        : emitter(triangle), from(receiver), area_vector(cross(emitter.edge1, emitter.edge2)) {
        const Vec3 offset = emitter.corner - from;
        const Vec3 scales{1 / length(offset), 1 / length(offset + emitter.edge1), 1 / length(offset + emitter.edge2)};
        a = offset * scales.x;
        b = (offset + emitter.edge1) * scales.y;
        c = (offset + emitter.edge2) * scales.z;
        // Van Oosterom and Strackee 1983, with the triple product taken from the edges, where nothing cancels.
        height = -dot(offset, area_vector) * emitter.front;
        volume = abs(height) * scales.x * scales.y * scales.z;
        solid_angle = 2 * atan2(volume, 1 + dot(a, b) + dot(b, c) + dot(a, c));
    }

    /// The weights of the second and third corner. By solid angle, it follows Peters 2021, "BRDF Importance
    /// Sampling for Polygonal Lights".
    LUCIDA_KERNEL Vec2 sample(Vec2 random) const {
        const SinCos half = sincos(random.x * solid_angle / 2);
        const Vec3 mirror =
            a * (volume * half.cos - (dot(a, c) + dot(b, c)) * half.sin) + c * ((1 + dot(a, b)) * half.sin);
        const Vec3 cut = mirror * (2 * dot(a, mirror) / length_squared(mirror)) - a;
        const Vec3 chord = cut - b;
        const float full_drop = length_squared(chord) / 2;
        const float drop = full_drop * random.y;
        const float along = safe_sqrt(random.y * (2 - drop) / (2 - full_drop));
        const Vec3 direction = b * (1 - drop + along * full_drop) + chord * along;
        const Vec2 aimed = barycentric_of(emitter.corner, emitter.edge1, emitter.edge2, from, direction);
        return looks_large() ? aimed : uniform_triangle(random);
    }

    /// Over solid angle, for a point at this distance; zero from behind.
    LUCIDA_KERNEL float pdf(float distance) const {
        const float density = looks_large() ? 1 / solid_angle : 2 * distance * distance * distance / height;
        return height > 0 ? density : 0;
    }

private:
    /// Below this, sampling by area is as good, and rounding would skew the other way.
    LUCIDA_KERNEL bool looks_large() const { return solid_angle > 0.005F && solid_angle < 6.2F; }

    Emitter emitter;
    Vec3 from;
    Vec3 area_vector;
    Vec3 a;
    Vec3 b;
    Vec3 c;
    float height = 0;
    float volume = 0;
    float solid_angle = 0;
};

}  // namespace lucida
