#include "trace/compressed.h"

#include "trace/layout.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lucida {
namespace {

constexpr int slots = 8;

struct Child {
    Bounds box;
    Link link = no_link;
};
using Family = std::array<Child, slots>;

/// The free slots come last.
Family family_of(const Hierarchy& hierarchy, uint32_t number) {
    const BvhNode& node = hierarchy.nodes[number];
    Family family;
    for (int i = 0, count = 0; i < fan; ++i) {
        const Link link = node.children[i];
        if (kind_of(link) != LinkKind::quad || !hierarchy.hides(hierarchy.quads[number_of(link)].id))
            family[count++] = {node.box_of(i), link};
    }
    return family;
}

Bounds box_of(const Family& family) {
    Bounds all;
    for (const Child& child : family) all.add(child.box);
    return all;
}

/// Gives each slot the child that lies furthest toward its corner, the clearest cases first.
Family arranged(Family waiting) {
    const Vec3 center = box_of(waiting).center();
    std::array<std::array<float, slots>, slots> fits{};
    for (int i = 0; i < slots && waiting[i].link != no_link; ++i) {
        for (int slot = 0; slot < slots; ++slot)
            fits[i][slot] = dot(waiting[i].box.center() - center, Bounds::around({}, 1).corner(slot));
    }
    for (Family placed{};;) {
        int best = -1;
        int best_slot = 0;
        for (int i = 0; i < slots; ++i) {
            for (int slot = 0; slot < slots && waiting[i].link != no_link; ++slot) {
                if (placed[slot].link != no_link || (best >= 0 && fits[i][slot] <= fits[best][best_slot])) continue;
                best = i;
                best_slot = slot;
            }
        }
        if (best < 0) return placed;
        placed[best_slot] = std::exchange(waiting[best], {});
    }
}

void fill(CompressedNode& node, const Family& family, const Hierarchy& source, Quad* next_leaf) {
    const Bounds all = box_of(family);
    if (all.empty()) return;
    // Traversal reads a plane to within a 256th of a step, so each gets a margin.
    constexpr double margin = 0.02;
    const auto step_for = [&](int axis) {
        const float least = max(abs(all.low[axis]), 1e-15F) * 4 * rounding_error;
        return float_from_bits((bits_of(max(all.size()[axis] / 252, least)) + 0xffffU) & 0xffff0000U);
    };
    const Vec3 step{step_for(0), step_for(1), step_for(2)};
    node.origin = all.low - step;
    node.steps_xy = bits_of(step.x) | bits_of(step.y) >> 16U;
    node.step_z_masks = bits_of(step.z);

    for (unsigned slot = 0; slot < slots; ++slot) {
        const Child& child = family[slot];
        if (child.link == no_link) continue;
        const uint32_t number = number_of(child.link);
        node.step_z_masks |= (kind_of(child.link) == LinkKind::node ? 1U : 0x100U) << slot;
        if (kind_of(child.link) == LinkKind::quad) *next_leaf++ = source.quads[number];
        if (kind_of(child.link) == LinkKind::item)
            *next_leaf++ = {.a = child.box.low, .id = number, .b = child.box.high, .is_item = 1};
        for (int axis = 0; axis < 3; ++axis) {
            const auto steps_to = [&](Vec3 p) { return (double{p[axis]} - node.origin[axis]) / step[axis]; };
            node.planes[axis][0][slot / 4] |= static_cast<uint32_t>(steps_to(child.box.low) - margin) << slot % 4 * 8;
            node.planes[axis][1][slot / 4] |= static_cast<uint32_t>(steps_to(child.box.high) + margin + 1)
                                              << slot % 4 * 8;
        }
    }
}

}  // namespace

CompressedTree compress(const Hierarchy& hierarchy) {
    CompressedTree tree;
    std::vector<uint32_t> level(hierarchy.nodes != nullptr ? 1 : 0);
    for (int depth = 0; !level.empty(); ++depth) {
        if (depth == CompressedTree::deepest) throw std::length_error("the scene's tree is too deep for the GPU");
        std::vector<Family> families(level.size());
        tbb::parallel_for(std::size_t{0}, level.size(),
                          [&](std::size_t i) { families[i] = arranged(family_of(hierarchy, level[i])); });
        tree.nodes.resize(tree.nodes.size() + level.size());
        const auto nodes = std::span(tree.nodes).last(level.size());
        level.clear();
        std::size_t leaves = tree.leaves.size();
        for (std::size_t i = 0; i < families.size(); ++i) {
            nodes[i].first_node = static_cast<uint32_t>(tree.nodes.size() + level.size());
            nodes[i].first_leaf = static_cast<uint32_t>(leaves);
            for (const Child& child : families[i]) {
                if (kind_of(child.link) == LinkKind::node) level.push_back(number_of(child.link));
                leaves += kind_of(child.link) != LinkKind::node && child.link != no_link ? 1 : 0;
            }
        }
        tree.leaves.resize(leaves);
        tbb::parallel_for(std::size_t{0}, families.size(), [&](std::size_t i) {
            fill(nodes[i], families[i], hierarchy, tree.leaves.data() + nodes[i].first_leaf);
        });
    }
    return tree;
}

}  // namespace lucida
