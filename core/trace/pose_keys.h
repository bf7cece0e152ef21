/// The pose between keyframes, in which a rotation turns, rather than shrinking through its chord.
#pragma once

#include <lucida/math/functions.h>
#include <lucida/math/transform.h>

namespace lucida {

/// A unit quaternion, real part last.
using Quaternion = std::array<float, 4>;

/// The pose is a translation of a rotation of a stretch.
struct PoseKey {
    float time = 0;
    Quaternion rotation{};
    Affine stretch;  ///< With the translation as its origin.
};

LUCIDA_KERNEL Affine rotation_of(const Quaternion& q) {
    const auto [x, y, z, w] = q;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
            {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
            {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)},
            {}};
}

/// At constant speed, the shorter way round.
LUCIDA_KERNEL Quaternion slerp(const Quaternion& a, const Quaternion& b, float t) {
    const float cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    float from = 1 - t;
    float to = t;
    if (abs(cosine) < 1 - 16 * rounding_error) {
        const float angle = acos(abs(cosine));
        from = sin(from * angle) / sin(angle);
        to = sin(to * angle) / sin(angle);
    }
    to = copysign(to, cosine);
    return {a[0] * from + b[0] * to, a[1] * from + b[1] * to, a[2] * from + b[2] * to, a[3] * from + b[3] * to};
}

/// Holds still before the first key and after the last.
LUCIDA_KERNEL Affine pose_at(const PoseKey* keys, int count, float time) {
    int later = 0;
    for (int end = count; later < end;) {
        const int middle = (later + end) / 2;
        if (time < keys[middle].time) {
            end = middle;
        } else {
            later = middle + 1;
        }
    }
    const PoseKey& a = keys[max(later - 1, 0)];
    const PoseKey& b = keys[min(later, count - 1)];
    const float t = &a == &b ? 0 : (time - a.time) / (b.time - a.time);
    const Affine turn = rotation_of(slerp(a.rotation, b.rotation, t));
    return {turn.vector(lerp(a.stretch.x, b.stretch.x, t)), turn.vector(lerp(a.stretch.y, b.stretch.y, t)),
            turn.vector(lerp(a.stretch.z, b.stretch.z, t)), lerp(a.stretch.origin, b.stretch.origin, t)};
}

}  // namespace lucida
