/// A Hierarchy taken apart into pairs, down to leaves of one or two triangles, and the best way to regroup those
/// eight to a node (the dynamic programme of Ylitie, Karras and Laine 2017).
#pragma once

#include "trace/compressed.h"

#include <tbb/concurrent_vector.h>

namespace lucida {

class BinaryTree {
public:
    static constexpr int slots = 8;

    struct Branch {
        Bounds box;
        const Branch* left = nullptr;  ///< Null for a leaf.
        const Branch* right = nullptr;
        Link link = no_link;  ///< A leaf's item, or the BvhLeaf that holds its triangles.
        std::array<int8_t, 2> triangles{-1, -1};
        /// The least summed area of the nodes in it, when it takes one slot of its parent, up to two, and so on.
        std::array<float, slots - 1> costs{};
    };

    /// Null where a slot is free.
    using Family = std::array<const Branch*, slots>;

    explicit BinaryTree(const Hierarchy& hierarchy);

    /// What the node that stands for a branch holds.
    static Family children_of(const Branch& branch);
    CompressedLeaf leaf_of(const Branch& branch) const;

    const Branch* root = nullptr;  ///< Null if all is hidden.

private:
    const Branch* add(Link link, const Bounds& box, int depth);
    Family add_triangles(Link link, const Bounds& within);
    const Branch* join(Family family);

    const Hierarchy& source;
    tbb::concurrent_vector<Branch> branches;
};

}  // namespace lucida
