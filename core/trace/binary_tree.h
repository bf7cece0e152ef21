/// Embree's binary tree over some references, and the best way to regroup it into wide nodes (the dynamic programme of
/// Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs").
#pragma once

#include "trace/layout.h"
#include "trace/references.h"

struct RTCBVHTy;

namespace lucida {

class BinaryTree {
public:
    struct Branch {
        Bounds box;
        Link link = no_link;  ///< A leaf's quad or item.

        bool is_leaf() const { return link != no_link; }
    };

    /// The free slots come last, and are null.
    using Family = std::array<const Branch*, fan>;

    /// Reorders the references, of which there must be some.
    BinaryTree(std::span<Reference> references, bool hurry);

    /// What the node that stands for a branch holds.
    static Family children_of(const Branch& branch);

    const Branch* root = nullptr;

private:
    std::shared_ptr<RTCBVHTy> owner;
};

}  // namespace lucida
