/// A bounding volume hierarchy, laid out for our traversal, and its builder.
#pragma once

#include "trace/quads.h"

#include <memory>

namespace lucida {

struct BvhNode;

/// Names a child: its kind in the low two bits, and above them its number among those of that kind.
using Link = uint32_t;

enum class LinkKind : uint32_t {
    node,
    quad,
    item,  ///< One of anything else: a piece of a plugin's surface, or an instance.
    mark,  ///< Only on a ray's stack.
};

constexpr Link make_link(LinkKind kind, std::size_t number) {
    return static_cast<Link>(number << 2U) | static_cast<Link>(kind);
}
constexpr LinkKind kind_of(Link link) { return static_cast<LinkKind>(link & 3U); }
constexpr uint32_t number_of(Link link) { return link >> 2U; }
inline constexpr Link root_link = make_link(LinkKind::node, 0);
inline constexpr Link no_link = make_link(LinkKind::mark, 0);

/// A tiny tree has no more than these. Each quad takes a bit of a word, and each item a call of its own.
inline constexpr uint32_t tiny_quads = 32;
inline constexpr uint32_t tiny_items = 8;

struct Hierarchy {
    const BvhNode* nodes = nullptr;  ///< Level by level; null if there is nothing.
    const Quad* quads = nullptr;
    std::size_t node_count = 0;
    std::size_t quad_count = 0;
    Bounds bounds;
    int stack_depth = 0;  ///< The most links that a ray can have waiting.
    bool has_items = false;
    bool is_tiny = false;
    /// A bit for each triangle that cannot be hit; empty if there is none. Instances must have none.
    std::vector<uint32_t> hidden;
    std::shared_ptr<const std::array<Buffer, 2>> storage;

    bool hides(uint32_t triangle) const {
        return !hidden.empty() && (hidden[triangle / 32] >> triangle % 32 & 1U) != 0;
    }
};

struct BuildInput {
    Triangles triangles{};
    uint32_t items = 0;  ///< They are numbered after the triangles.
    /// An item whose box is empty or endless is left out.
    std::function<Bounds(uint32_t)> item_bounds{};
    bool hurry = false;
};

Hierarchy build_hierarchy(const BuildInput& input);

}  // namespace lucida
