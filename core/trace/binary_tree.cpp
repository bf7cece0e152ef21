#include "trace/binary_tree.h"

#include "trace/layout.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lucida {
namespace {

using Branch = BinaryTree::Branch;

float area_of(const Bounds& box) {
    const Vec3 size = box.size();
    return dot(size, {size.y, size.z, size.x});
}

Bounds joined(Bounds a, const Bounds& b) { return a.add(b), a; }

Corners corners_in(const BvhLeaf& leaf, int lane) {
    const auto corner = [&](int k) {
        return Vec3{leaf.corners[k][0][lane], leaf.corners[k][1][lane], leaf.corners[k][2][lane]};
    };
    return {corner(0), corner(1), corner(2)};
}

/// The one corner of `own` that `other` lacks; negative unless they share just an edge.
int apex_of(const Corners& own, const Corners& other) {
    const auto is_apart = [&](Vec3 corner) { return std::ranges::count(other, corner) == 0; };
    return std::ranges::count_if(own, is_apart) == 1
               ? static_cast<int>(std::ranges::find_if(own, is_apart) - own.begin())
               : -1;
}

/// The cheapest way to share some slots between the halves of a branch: its cost, and the left's share.
std::pair<float, int> best_split(const Branch& branch, int slots) {
    std::pair best{branch.left->costs[0] + branch.right->costs[slots - 2], 1};
    for (int left = 2; left < slots; ++left)
        best = std::min(best, {branch.left->costs[left - 1] + branch.right->costs[slots - left - 1], left});
    return best;
}

void spread(const Branch& branch, int slots, const Branch**& next) {
    const int left = best_split(branch, slots).second;
    for (auto [half, share] : {std::pair{branch.left, left}, {branch.right, slots - left}}) {
        while (share > 1 && half->costs[share - 1] == half->costs[share - 2]) --share;
        if (share > 1) {
            spread(*half, share, next);
        } else {
            *next++ = half;
        }
    }
}

}  // namespace

BinaryTree::BinaryTree(const Hierarchy& hierarchy) : source(hierarchy) {
    if (source.root != no_link) root = add(source.root, source.bounds, 0);
}

const Branch* BinaryTree::add(Link link, const Bounds& box, int depth) {
    if (kind_of(link) == LinkKind::item) return &*branches.push_back({.box = box, .link = link});
    if (kind_of(link) == LinkKind::leaf) return join(add_triangles(link, box));
    const auto& node = follow<BvhNode>(source.buffer->data(), link);
    Family family{};
    const auto add_child = [&](int i) {
        const auto side = [&](int s) { return Vec3{node.planes[0][s][i], node.planes[1][s][i], node.planes[2][s][i]}; };
        if (node.children[i] != no_link) family[i] = add(node.children[i], {side(0), side(1)}, depth + 1);
    };
    if (depth < 3) {
        tbb::parallel_for(0, fan, add_child);
    } else {
        for (int i = 0; i < fan; ++i) add_child(i);
    }
    return join(family);
}

/// Two that share an edge and most of a box become one leaf.
BinaryTree::Family BinaryTree::add_triangles(Link link, const Bounds& within) {
    const auto& leaf = follow<BvhLeaf>(source.buffer->data(), link);
    std::array<Bounds, fan> boxes;
    for (int i = 0; i < fan; ++i) {
        if (leaf.ids[i] == BvhLeaf::unused || source.hides(leaf.ids[i])) continue;
        Bounds box;
        for (const Vec3 corner : corners_in(leaf, i)) box.add(corner);
        const Vec3 margin = splat(4 * rounding_error * max_component(max(abs(box.low), abs(box.high))));
        boxes[i] = {max(box.low - margin, within.low), min(box.high + margin, within.high)};
    }
    Family family{};
    for (int8_t i = 0; i < fan; ++i) {
        if (boxes[i].empty()) continue;
        Branch branch{.box = boxes[i], .link = link, .triangles = {i, -1}};
        float best = 0.9F;
        for (auto k = static_cast<int8_t>(i + 1); k < fan; ++k) {
            const float share = area_of(joined(boxes[i], boxes[k])) / (area_of(boxes[i]) + area_of(boxes[k]));
            if (boxes[k].empty() || !(share < best)) continue;
            if (apex_of(corners_in(leaf, i), corners_in(leaf, k)) < 0 ||
                apex_of(corners_in(leaf, k), corners_in(leaf, i)) < 0)
                continue;
            best = share;
            branch.triangles[1] = k;
        }
        if (branch.triangles[1] >= 0) branch.box.add(std::exchange(boxes[branch.triangles[1]], {}));
        family[i] = &*branches.push_back(branch);
    }
    return family;
}

/// Pairs them up, each time the two with the smallest box.
const Branch* BinaryTree::join(Family family) {
    for (auto size = std::remove(family.begin(), family.end(), nullptr) - family.begin(); size > 1; --size) {
        std::tuple best{infinity, 0, 1};
        for (int i = 0; i < size; ++i) {
            for (int k = i + 1; k < size; ++k)
                best = std::min(best, {area_of(joined(family[i]->box, family[k]->box)), i, k});
        }
        const auto [area, i, k] = best;
        Branch pair{joined(family[i]->box, family[k]->box), family[i], family[k]};
        pair.costs[0] = area + best_split(pair, slots).first;
        for (int share = 2; share < slots; ++share)
            pair.costs[share - 1] = min(best_split(pair, share).first, pair.costs[share - 2]);
        family[i] = &*branches.push_back(pair);
        family[k] = family[size - 1];
    }
    return family[0];
}

BinaryTree::Family BinaryTree::children_of(const Branch& branch) {
    Family family{&branch};
    const Branch** next = family.data();
    if (branch.left != nullptr) spread(branch, slots, next);
    return family;
}

CompressedLeaf BinaryTree::leaf_of(const Branch& branch) const {
    const auto [first, second] = branch.triangles;
    if (first < 0) return {.a = branch.box.low, .id = number_of(branch.link), .b = branch.box.high, .is_item = 1};
    const auto& leaf = follow<BvhLeaf>(source.buffer->data(), branch.link);
    const Corners own = corners_in(leaf, first);
    if (second < 0) return {.a = own[0], .id = leaf.ids[first], .b = own[1], .c = own[2]};
    const Corners other = corners_in(leaf, second);
    const int apex = apex_of(own, other);
    return {own[apex],           leaf.ids[first],  own[(apex + 1) % 3],       0,
            own[(apex + 2) % 3], leaf.ids[second], other[apex_of(other, own)]};
}

}  // namespace lucida
