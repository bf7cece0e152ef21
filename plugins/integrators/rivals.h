/// The power heuristic over all ways to make a path, in running sums (Georgiev 2012, "Implementing Vertex Connection
/// and Merging").
#pragma once

#include <lucida/render/path_types.h>

namespace lucida {

/// At a vertex: the squared densities of the strategies that take less of its own path, over that of this one, but
/// for the factors that depend on how the path goes on.
struct Rivals {
    float nearest = 0;  ///< The one that joins this vertex to the one before.
    float earlier = 0;

    /// `arrival` is the density with which the other path finds the vertex, and `onward` that, over projected solid
    /// angle, with which it would go on along this one.
    LUCIDA_KERNEL float sum(float arrival, float onward) const {
        return square(arrival) * (nearest + (onward > 0 ? earlier * onward * onward : 0));
    }
};

/// The weight of a strategy, given the sum of its rivals.
LUCIDA_KERNEL float weight_among(float rivals) { return max(1 / (1 + rivals), 0.0F); }
LUCIDA_KERNEL float cosine(const Surface& surface, Vec3 direction) {
    return max(abs(dot(surface.normal, direction)), 1e-6F);
}

/// One, or zero for light that only the curved surface lets in: no light path can come that way.
LUCIDA_KERNEL float reachable(const Surface& surface, Vec3 to_light) {
    return length_squared(surface.scattering(to_light) - surface.leaving(to_light)) > 0 ? 0 : 1;
}

}  // namespace lucida
