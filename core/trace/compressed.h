/// A Hierarchy laid out for a GPU, where each thread fetches nodes of its own: eight boxes in 80 bytes (after Ylitie,
/// Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs").
#pragma once

#include "trace/hierarchy.h"

namespace lucida {

/// Bits 0, 1 and 2 of a child's slot tell, roughly, whether it lies on the high side in x, y and z.
struct alignas(16) CompressedNode {
    Vec3 origin;
    uint32_t steps_xy = 0;      ///< The upper halves of two floats: the steps of the grid on which the boxes lie.
    uint32_t step_z_masks = 0;  ///< A third; then a byte for the slots that hold leaves, and one for those with nodes.
    uint32_t first_node = 0;    ///< Children of a kind follow each other in the order of their slots.
    uint32_t first_leaf = 0;
    uint32_t unused = 0;
    uint32_t planes[3][2][2] = {};  ///< By axis, then low or high: a byte for each slot.
};

struct CompressedTree {
    static constexpr int deepest = 64;

    std::vector<CompressedNode> nodes;  ///< The first is the root; empty if there is nothing.
    std::vector<Quad> leaves;
};

/// Leaves hidden triangles out. Throws std::length_error past `deepest` levels.
CompressedTree compress(const Hierarchy& hierarchy);

}  // namespace lucida
