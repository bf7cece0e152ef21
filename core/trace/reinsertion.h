/// Improves a binary tree of boxes by moving each branch in turn to where it adds the least area (Bittner, Hapala and
/// Havran 2013, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies").
#pragma once

#include <lucida/math/vector.h>

#include <array>
#include <vector>

namespace lucida {

/// Half the surface.
inline float area_of(const Bounds& box) {
    const Vec3 size = box.size();
    return dot(size, {size.y, size.z, size.x});
}

struct Knot {
    static constexpr int none = -1;

    Bounds box;
    int parent = none;
    std::array<int, 2> halves{none, none};  ///< None for a leaf, which stays one.
};

/// The first knot is the root. Returns the new one.
int reinsert_all(std::vector<Knot>& knots);

}  // namespace lucida
