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

}  // namespace lucida
