#include "trace/binary_tree.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lucida {
namespace {

using Branch = BinaryTree::Branch;

/// A node before it is laid out.
struct Draft {
    const Branch* branch = nullptr;
    int waiting = 0;          ///< The most links on the stack of a ray that comes here.
    uint32_t first_node = 0;  ///< The children that are nodes follow each other.
    BinaryTree::Family children{};
};

std::vector<Draft> draft_nodes(const Branch& root, Hierarchy& out) {
    std::vector<Draft> drafts{{&root}};
    for (std::size_t next = 0; next < drafts.size();) {
        const std::size_t level_end = drafts.size();
        tbb::parallel_for(next, level_end,
                          [&](std::size_t i) { drafts[i].children = BinaryTree::children_of(*drafts[i].branch); });
        for (; next < level_end; ++next) {
            drafts[next].first_node = static_cast<uint32_t>(drafts.size());
            const BinaryTree::Family children = drafts[next].children;
            const std::span used(children.begin(), std::ranges::find(children, nullptr));
            const int waiting = drafts[next].waiting + static_cast<int>(used.size());
            out.stack_depth = max(out.stack_depth, waiting);
            for (const Branch* child : used) {
                if (!child->is_leaf()) drafts.push_back({child, waiting - 1});
                out.has_items |= kind_of(child->link) == LinkKind::item;
            }
        }
    }
    return drafts;
}

void fill(BvhNode& node, const Draft& draft) {
    std::array<Vec3, fan> centers{};
    for (uint32_t i = 0, next_node = draft.first_node; i < fan; ++i) {
        Bounds box;
        node.children[i] = no_link;
        if (const Branch* child = draft.children[i]) {
            box = child->box;
            centers[i] = box.center();
            node.children[i] = child->is_leaf() ? child->link : make_link(LinkKind::node, next_node++);
        }
        for (int axis = 0; axis < 3; ++axis) {
            node.planes[axis][0][i] = box.low[axis];
            node.planes[axis][1][i] = box.high[axis];
        }
    }
    for (int octant = 0; octant < 4; ++octant) {
        const Vec3 direction = Bounds::around({}, 1).corner(7 - octant);
        std::array<float, fan> along{};
        std::ranges::transform(centers, along.begin(), [&](Vec3 center) { return dot(center, direction); });
        for (int i = 0; i < fan; ++i) {
            int farther = 0;
            for (int k = 0; k < fan; ++k) farther += (k < i ? along[k] >= along[i] : along[k] > along[i]) ? 1 : 0;
            node.order[octant] |= i << 4 * farther;
            node.order[7 - octant] |= i << 4 * (fan - 1 - farther);
        }
    }
}

}  // namespace

Hierarchy build_hierarchy(const BuildInput& input) {
    Hierarchy hierarchy;
    const auto storage = std::make_shared<std::array<Buffer, 2>>();
    auto& [quads, nodes] = *storage;
    quads = make_quads(input.triangles);
    hierarchy.quad_count = quads.as<Quad>().size();
    hierarchy.is_tiny = hierarchy.quad_count <= tiny_quads && input.items <= tiny_items;
    Buffer memory;
    const std::span<Reference> references =
        make_references(input, quads.as<const Quad>(), !input.hurry && !hierarchy.is_tiny, memory);
    if (references.empty()) return hierarchy;
    const BinaryTree tree(references, input.hurry);
    memory = {};

    const std::vector<Draft> drafts = draft_nodes(*tree.root, hierarchy);
    nodes = Buffer(drafts.size() * sizeof(BvhNode));
    tbb::parallel_for(std::size_t{0}, drafts.size(),
                      [&, list = nodes.as<BvhNode>()](std::size_t i) { fill(list[i], drafts[i]); });
    hierarchy.nodes = nodes.as<BvhNode>().data();
    hierarchy.quads = quads.as<Quad>().data();
    hierarchy.node_count = drafts.size();
    hierarchy.bounds = tree.root->box;
    hierarchy.storage = storage;
    return hierarchy;
}

}  // namespace lucida
