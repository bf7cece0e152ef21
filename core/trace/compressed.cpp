#include "trace/compressed.h"

#include "trace/layout.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lucida {
namespace {

constexpr int slots = 8;

/// A node, a leaf of triangles, one of those triangles, or an item.
struct Child {
    Bounds box;
    Link link = no_link;
    int triangle = -1;

    bool has_children() const {
        return kind_of(link) == LinkKind::node || (kind_of(link) == LinkKind::leaf && triangle < 0);
    }
};

struct Family {
    std::array<Child, slots> members{};
    int size = 0;
};

class Compressor {
public:
    explicit Compressor(const Hierarchy& hierarchy) : source(hierarchy), buffer(hierarchy.buffer->data()) {}

    CompressedTree run() {
        std::vector<Child> level{{source.bounds, source.root}};
        while (!level.empty()) {
            std::vector<Family> families(level.size());
            tbb::parallel_for(std::size_t{0}, level.size(),
                              [&](std::size_t i) { families[i] = arranged(children_of(level[i])); });
            const std::size_t first = tree.nodes.size();
            tree.nodes.resize(first + level.size());
            level.clear();
            std::size_t leaves = tree.leaves.size();
            for (std::size_t i = 0; i < families.size(); ++i) {
                tree.nodes[first + i].first_node = static_cast<uint32_t>(tree.nodes.size() + level.size());
                tree.nodes[first + i].first_leaf = static_cast<uint32_t>(leaves);
                for (const Child& child : families[i].members) {
                    if (child.has_children()) level.push_back(child);
                    leaves += child.link != no_link && !child.has_children() ? 1 : 0;
                }
            }
            tree.leaves.resize(leaves);
            tbb::parallel_for(std::size_t{0}, families.size(),
                              [&](std::size_t i) { fill(tree.nodes[first + i], families[i]); });
        }
        return std::move(tree);
    }

private:
    Corners corners_of(const Child& child) const {
        const auto& c = follow<BvhLeaf>(buffer, child.link).corners;
        const auto corner = [&, i = child.triangle](int k) { return Vec3{c[k][0][i], c[k][1][i], c[k][2][i]}; };
        return {corner(0), corner(1), corner(2)};
    }

    Family triangles_of(const Child& parent) const {
        Family family;
        for (int i = 0; i < fan; ++i) {
            const uint32_t id = follow<BvhLeaf>(buffer, parent.link).ids[i];
            if (id == BvhLeaf::unused || source.hides(id)) continue;
            Child child{{}, parent.link, i};
            for (const Vec3 corner : corners_of(child)) child.box.add(corner);
            const Vec3 margin = splat(4 * rounding_error * max_component(max(abs(child.box.low), abs(child.box.high))));
            child.box = {max(child.box.low - margin, parent.box.low), min(child.box.high + margin, parent.box.high)};
            if (!child.box.empty()) family.members[family.size++] = child;
        }
        return family;
    }

    /// A leaf becomes a node over its triangles, unless they fit beside their uncles.
    Family children_of(const Child& parent) const {
        if (kind_of(parent.link) == LinkKind::leaf) return triangles_of(parent);
        const auto& node = follow<BvhNode>(buffer, parent.link);
        int room = slots - fan + static_cast<int>(std::ranges::count(node.children, no_link));
        Family family;
        for (int i = 0; i < fan && node.children[i] != no_link; ++i) {
            const auto side = [&](int s) {
                return Vec3{node.planes[0][s][i], node.planes[1][s][i], node.planes[2][s][i]};
            };
            const Child child{{side(0), side(1)}, node.children[i]};
            const Family opened = kind_of(child.link) == LinkKind::leaf ? triangles_of(child) : Family{{child}, 1};
            if (opened.size - 1 > room) {
                family.members[family.size++] = child;
                continue;
            }
            room -= opened.size - 1;
            for (int k = 0; k < opened.size; ++k) family.members[family.size++] = opened.members[k];
        }
        return family;
    }

    /// Gives each slot the child that lies furthest toward its corner, the clearest cases first.
    static Family arranged(const Family& family) {
        Bounds all;
        for (const Child& child : family.members) all.add(child.box);
        std::array<std::array<float, slots>, slots> fit{};
        for (int i = 0; i < family.size; ++i) {
            for (int slot = 0; slot < slots; ++slot) {
                fit[i][slot] = dot(family.members[i].box.center() - all.center(), Bounds::around({}, 1).corner(slot));
            }
        }
        Family result{.size = family.size};
        std::array<bool, slots> placed{};
        for (int round = 0; round < family.size; ++round) {
            int best = -1;
            int best_slot = 0;
            for (int i = 0; i < family.size; ++i) {
                for (int slot = 0; slot < slots && !placed[i]; ++slot) {
                    if (result.members[slot].link != no_link || (best >= 0 && fit[i][slot] <= fit[best][best_slot]))
                        continue;
                    best = i;
                    best_slot = slot;
                }
            }
            placed[best] = true;
            result.members[best_slot] = family.members[best];
        }
        return result;
    }

    void fill(CompressedNode& node, const Family& family) {
        if (family.size == 0) return;
        Bounds all;
        for (const Child& child : family.members) all.add(child.box);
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

        uint32_t next_leaf = node.first_leaf;
        for (unsigned slot = 0; slot < slots; ++slot) {
            const Child& child = family.members[slot];
            if (child.link == no_link) continue;
            node.step_z_masks |= (child.has_children() ? 1U : 0x100U) << slot;
            if (!child.has_children()) tree.leaves[next_leaf++] = leaf_of(child);
            for (int axis = 0; axis < 3; ++axis) {
                const auto steps_to = [&](Vec3 p) { return (double{p[axis]} - node.origin[axis]) / step[axis]; };
                node.planes[axis][0][slot / 4] |= static_cast<uint32_t>(steps_to(child.box.low) - margin)
                                                  << slot % 4 * 8;
                node.planes[axis][1][slot / 4] |= static_cast<uint32_t>(steps_to(child.box.high) + margin + 1)
                                                  << slot % 4 * 8;
            }
        }
    }

    CompressedLeaf leaf_of(const Child& child) const {
        if (child.triangle < 0) return {child.box.low, number_of(child.link), child.box.high, 1, {}};
        const Corners c = corners_of(child);
        return {c[0], follow<BvhLeaf>(buffer, child.link).ids[child.triangle], c[1], 0, c[2]};
    }

    const Hierarchy& source;
    const std::byte* buffer;
    CompressedTree tree;
};

}  // namespace

CompressedTree compress(const Hierarchy& hierarchy) {
    return hierarchy.root == no_link ? CompressedTree{} : Compressor(hierarchy).run();
}

}  // namespace lucida
