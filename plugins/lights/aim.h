#pragma once

#include "strength.h"

#include <lucida/light.h>

namespace lucida {

/// Refuses a transform that leaves no way back from the world to a light's own space.
inline void require_invertible(Setup& setup, const Affine& to_world) {
    if (!is_finite(1 / to_world.determinant())) setup.fail("to_world", "a light's to_world must not flatten space");
}

/// The extent of a light that shines from its origin, within `half_angle` of its +z.
inline LightExtent cone_extent(const Affine& to_world, float half_angle, float strength) {
    LightExtent extent{.strength = strength, .position = to_world.origin, .axis = normalize(to_world.z)};
    // Stretching may widen the cone, so its rim is measured in the world.
    constexpr int steps = 32;
    const SinCos opening = sincos(half_angle);
    float widest = 0;
    for (int i = 0; i < steps; ++i) {
        const SinCos turn = sincos(2 * pi * static_cast<float>(i) / steps);
        const Vec3 rim = to_world.vector({opening.sin * turn.cos, opening.sin * turn.sin, opening.cos});
        widest = max(widest, atan2(length(cross(rim, extent.axis)), dot(rim, extent.axis)));
    }
    extent.cos_spread = cos(min(widest * 1.005F + 1e-3F, pi));
    return extent;
}

}  // namespace lucida
