/// Triangles in pairs that share an edge, as the leaves of a hierarchy hold them.
#pragma once

#include <lucida/math/vector.h>

#include "trace/memory.h"

#include <array>
#include <functional>

namespace lucida {

using Corners = std::array<Vec3, 3>;

/// The triangle abc and perhaps its neighbour dbc, in one cache line. The longest edge of each is bc, from the lesser
/// point to the greater, so a triangle's distances are rounded alike whatever it is paired with.
struct alignas(16) Quad {
    static constexpr uint32_t alone = ~0U;

    Vec3 a{};
    uint32_t id = 0;
    Vec3 b{};
    uint32_t is_item = 0;  ///< Only in a CompressedTree, where it then holds the item's box from `a` to `b`.
    Vec3 c{};
    uint32_t neighbour = alone;  ///< Its id, which is the greater.
    Vec3 d{};                    ///< The same as `a` if there is no neighbour.
};

inline Bounds box_of(const Quad& q) { return {min(min(q.a, q.b), min(q.c, q.d)), max(max(q.a, q.b), max(q.c, q.d))}; }

struct Triangles {
    uint32_t count = 0;
    std::function<Corners(uint32_t)> corners{};
    /// Only triangles of one mesh are paired, so that a quad is hidden whole.
    std::function<uint32_t(uint32_t)> mesh_of{};
};

/// An array of quads. Triangles with a corner that is not finite are left out.
Buffer make_quads(const Triangles& triangles);

}  // namespace lucida
