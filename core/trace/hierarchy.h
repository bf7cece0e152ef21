/// A bounding volume hierarchy, laid out for our traversal, and its builder.
#pragma once

#include <lucida/math/vector.h>

#include "trace/memory.h"

#include <array>
#include <functional>
#include <memory>

namespace lucida {

/// Names a child: its kind in the low two bits, and above them a place in the buffer, in cache lines, or an item's
/// number.
using Link = uint32_t;

enum class LinkKind : uint32_t {
    node,
    leaf,  ///< Of triangles.
    item,  ///< One of anything else: a piece of a plugin's surface, or an instance.
    mark,  ///< Only on a ray's stack.
};

constexpr Link make_link(LinkKind kind, std::size_t number) {
    return static_cast<Link>(number << 2U) | static_cast<Link>(kind);
}
constexpr LinkKind kind_of(Link link) { return static_cast<LinkKind>(link & 3U); }
constexpr uint32_t number_of(Link link) { return link >> 2U; }
inline constexpr Link no_link = make_link(LinkKind::mark, 0);

/// Up to this many primitives, testing a block of scattered rays against everything beats walking a tree with each.
inline constexpr uint32_t tiny_tree = 64;

using Corners = std::array<Vec3, 3>;

struct Hierarchy {
    std::shared_ptr<const Buffer> buffer;  ///< The nodes, then the leaves.
    Link root = no_link;                   ///< A node, unless there is nothing.
    Bounds bounds;
    int stack_depth = 0;  ///< The most links that a ray can have waiting.
    bool has_items = false;
    /// A bit for each triangle that cannot be hit; empty if there is none. Instances must have none.
    std::vector<uint32_t> hidden;

    bool hides(uint32_t triangle) const {
        return !hidden.empty() && (hidden[triangle / 32] >> triangle % 32 & 1U) != 0;
    }
};

/// Numbers below `triangles` are triangles; the rest, up to `count`, are items.
struct BuildInput {
    uint32_t count = 0;
    uint32_t triangles = 0;
    std::function<Corners(uint32_t)> corners{};
    /// An item whose box is empty or endless is left out.
    std::function<Bounds(uint32_t)> item_bounds{};
    bool hurry = false;
};

Hierarchy build_hierarchy(const BuildInput& input);

}  // namespace lucida
