/// What cylinders, cones and curves share.
#pragma once

#include <lucida/math/vector.h>

namespace lucida {

/// The box about two circles that lie across the frame's z.
inline Bounds bounds_of_rings(const Frame& frame, Vec3 center0, float radius0, Vec3 center1, float radius1) {
    const auto reach = [&](int axis) { return sqrt(square(frame.x[axis]) + square(frame.y[axis])); };
    const Vec3 unit{reach(0), reach(1), reach(2)};
    return {min(center0 - unit * radius0, center1 - unit * radius1),
            max(center0 + unit * radius0, center1 + unit * radius1)};
}

/// Where a line goes into something and comes out again; empty unless `enter < leave`.
struct Passage {
    float enter = infinity;
    float leave = -infinity;
};

/// Of the line `o + t d` through the endless cone about z whose radius is `radius + slope * z`, where that is positive.
/// The answer is most exact near z = 0 to `height`.
LUCIDA_KERNEL Passage through_cone(Vec3 o, Vec3 d, float radius, float slope, float height) {
    // The quadratic loses its digits unless the line starts near its closest approach to that part of the axis.
    const float across = square(d.x) + square(d.y);
    const float middle = dot(Vec3{0, 0, height / 2} - o, d) / length_squared(d);
    const float reach = height / length(d);
    const float start = clamp(-(o.x * d.x + o.y * d.y) / across, middle - reach, middle + reach);
    const Vec3 p = o + d * start;

    const float width = radius + slope * p.z;
    const float growth = slope * d.z;
    const float a = abs(across - square(growth)) < 1e-30F ? 1e-30F : across - square(growth);
    const float b = p.x * d.x + p.y * d.y - width * growth;
    const float c = square(p.x) + square(p.y) - square(width);
    const float discriminant = b * b - a * c;
    const float q = -(b + copysign(safe_sqrt(discriminant), b));
    const float inward = start + (q < 0 ? q / a : c / q);
    const float outward = start + (q < 0 ? c / q : q / a);
    // A line steeper than the cone's side crosses it once, and stays inside from there on.
    const float steep_growth = a < 0 ? growth : 0;
    const float enter = steep_growth < 0 ? -infinity : inward;
    return {min(a, -discriminant) < 0 ? enter : infinity, steep_growth > 0 ? infinity : outward};
}

}  // namespace lucida
