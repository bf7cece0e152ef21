/// One ray's way through a CompressedTree, a step at a time, so that the threads of a warp can keep in step.
#pragma once

#include "trace/compressed.h"
#include "trace/traversal.h"

namespace lucida {

struct TreeView {
    const CompressedNode* nodes = nullptr;  ///< Null for an empty tree.
    const Quad* leaves = nullptr;
};

/// Those children of one node that a ray has yet to visit. It has no initialisers, so that a stack costs nothing.
struct alignas(8) Siblings {
    uint32_t first;
    uint32_t bits;  ///< A byte for the slots that hold such a child, and above it one for those that wait.

    LUCIDA_KERNEL static Siblings none() { return {0, 0}; }
    LUCIDA_KERNEL static Siblings root_of(TreeView tree) { return {0, tree.nodes != nullptr ? 0x100U : 0}; }
    LUCIDA_KERNEL bool any() const { return bits > 0xffU; }

    /// The waiting bits are numbered by slot ^ `order`, and the highest goes first.
    LUCIDA_KERNEL uint32_t take(uint32_t order) {
#ifdef __CUDA_ARCH__
        const uint32_t top = 31 - __clz(bits);
        bits ^= 1U << top;
        return first + __popc(bits & ((1U << ((top - 8) ^ order)) - 1));
#else
        const uint32_t top = 31 - __builtin_clz(bits);
        bits ^= 1U << top;
        return first + __builtin_popcount(bits & ((1U << ((top - 8) ^ order)) - 1));
#endif
    }
};

class TreeWalk {
public:
    TreeView tree;
    Siblings nodes = Siblings::none();
    Siblings leaves = Siblings::none();

    LUCIDA_KERNEL void aim(Vec3 from, Vec3 d) {
        origin = from;
        direction = d;
        inverse = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
        order = (inverse.x > 0 ? 1U : 0) | (inverse.y > 0 ? 2U : 0) | (inverse.z > 0 ? 4U : 0);
        if (abs(d.z) >= max(abs(d.x), abs(d.y))) {
            shear_x = {1, 0, -d.x * inverse.z};
            shear_y = {0, 1, -d.y * inverse.z};
        } else if (abs(d.y) >= abs(d.x)) {
            shear_x = {0, -d.z * inverse.y, 1};
            shear_y = {1, -d.x * inverse.y, 0};
        } else {
            shear_x = {-d.y * inverse.x, 1, 0};
            shear_y = {-d.z * inverse.x, 0, 1};
        }
    }

    /// Opens the nearest of `nodes`; its siblings go on the stack. No leaves may be waiting.
    LUCIDA_KERNEL void visit_node(Siblings* stack, int& depth, float t_max) {
        const CompressedNode node = tree.nodes[nodes.take(order)];
        if (nodes.any()) stack[depth++] = nodes;
        const Slabs x(node.planes[0], node.steps_xy & 0xffff0000U, node.origin.x - origin.x, inverse.x);
        const Slabs y(node.planes[1], node.steps_xy << 16U, node.origin.y - origin.y, inverse.y);
        const Slabs z(node.planes[2], node.step_z_masks & 0xffff0000U, node.origin.z - origin.z, inverse.z);
        const auto end = static_cast<int>(bits_of(t_max * box_slack));
        uint32_t entered = 0;
        for (unsigned slot = 0; slot < 8; ++slot) {
            const int near = max(max(max(x.near(slot), y.near(slot)), z.near(slot)), 0);
            const int far = min(min(min(x.far(slot), y.far(slot)), z.far(slot)), end);
            entered |= near <= far ? 1U << slot : 0;
        }
        const uint32_t node_slots = node.step_z_masks & 0xffU;
        const uint32_t leaf_slots = node.step_z_masks >> 8U & 0xffU;
        nodes = {node.first_node, in_order(entered & node_slots) << 8U | node_slots};
        leaves = {node.first_leaf, (entered & leaf_slots) << 8U | leaf_slots};
    }

    LUCIDA_KERNEL Quad next_leaf() { return tree.leaves[leaves.take(0)]; }

    /// Improves on `best`. It is watertight for the reasons that `covers_origin` gives.
    LUCIDA_KERNEL void test(const Quad& leaf, uint32_t instance, Hit& best) const {
        const Vec3 corner = leaf.b - origin;
        const Vec2 b = projected(corner);
        const Vec2 c = projected(leaf.c - origin);
        const auto side = [](Vec2 p, Vec2 q) LUCIDA_LAMBDA { return product(p.x, q.y) - product(p.y, q.x); };
        const auto covers = [&, u = side(c, b)](Vec2 apex) LUCIDA_LAMBDA {
            const float v = side(apex, c);
            const float w = side(b, apex);
            return (min(min(u, v), w) >= 0) != (max(max(u, v), w) <= 0);
        };
        bool first = covers(projected(leaf.a - origin));
        bool second = covers(projected(leaf.d - origin)) && leaf.neighbour != no_index;
        // One loop for both, so that the threads of a warp share it.
        for (; first || second; second &= first, first = false) {
            const Vec3 e = leaf.c - leaf.b;
            const Vec3 f = select(first, leaf.a, leaf.d) - leaf.b;
            const Vec3 normal{difference(e.y, f.z, e.z, f.y), difference(e.z, f.x, e.x, f.z),
                              difference(e.x, f.y, e.y, f.x)};
            const Hit hit{dot(corner, normal) / dot(direction, normal), first ? leaf.id : leaf.neighbour, instance};
            if (hit.t > 0 && precedes(hit, best)) best = hit;
        }
    }

    /// No greater than where the ray enters an item's box.
    LUCIDA_KERNEL float entry_to(const Quad& item) const {
        const Vec3 low = item.a - origin;
        const Vec3 high = item.b - origin;
        const Vec3 entry = min({low.x * inverse.x, low.y * inverse.y, low.z * inverse.z},
                               {high.x * inverse.x, high.y * inverse.y, high.z * inverse.z});
        return max(max_component(entry), 0.0F);
    }

private:
    /// Where the ray crosses a node's planes on one axis, as the bits of floats: those that matter sort as integers.
    class Slabs {
    public:
        LUCIDA_KERNEL Slabs(const uint32_t (&planes)[2][2], uint32_t step, float offset, float inverse)
            : rate(float_from_bits(step) * inverse),
              start(offset * inverse - bias * rate),
              near_planes{inverse > 0 ? planes[0][0] : planes[1][0], inverse > 0 ? planes[0][1] : planes[1][1]},
              far_planes{inverse > 0 ? planes[1][0] : planes[0][0], inverse > 0 ? planes[1][1] : planes[0][1]} {}

        LUCIDA_KERNEL int near(unsigned slot) const {
            return static_cast<int>(bits_of(plane(near_planes, slot) * rate + start));
        }
        LUCIDA_KERNEL int far(unsigned slot) const {
            return static_cast<int>(bits_of(plane(far_planes, slot) * (rate * box_slack) + start * box_slack));
        }

    private:
        static constexpr float bias = 32768;

        /// The byte plus `bias`, by placing it in a mantissa: converting an integer is four times slower.
        LUCIDA_KERNEL static float plane(const uint32_t (&words)[2], unsigned slot) {
#ifdef __CUDA_ARCH__
            return float_from_bits(__byte_perm(words[slot / 4], bits_of(bias), 0x7604U | slot % 4 << 4U));
#else
            return bias + static_cast<float>(words[slot / 4] >> slot % 4 * 8 & 0xffU);
#endif
        }

        float rate;
        float start;
        uint32_t near_planes[2];
        uint32_t far_planes[2];
    };

    /// Moves bit i to i ^ order.
    LUCIDA_KERNEL uint32_t in_order(uint32_t bits) const {
        bits = (order & 1U) != 0 ? (bits & 0x55U) << 1U | (bits >> 1U & 0x55U) : bits;
        bits = (order & 2U) != 0 ? (bits & 0x33U) << 2U | (bits >> 2U & 0x33U) : bits;
        return (order & 4U) != 0 ? (bits & 0x0fU) << 4U | bits >> 4U : bits;
    }

    /// Never fused with a sum. On a CPU that takes -ffp-contract=off.
    LUCIDA_KERNEL static float product(float a, float b) {
#ifdef __CUDA_ARCH__
        return __fmul_rn(a, b);
#else
        return a * b;
#endif
    }

    /// a b - c d, with the rounding of one product carried along (Kahan).
    LUCIDA_KERNEL static float difference(float a, float b, float c, float d) {
        const float second = product(c, d);
        return __builtin_fmaf(a, b, -second) - __builtin_fmaf(c, d, -second);
    }

    /// Written out, so that a vertex is rounded alike in whichever corner it stands.
    LUCIDA_KERNEL Vec2 projected(Vec3 p) const {
        const auto along = [p](Vec3 s) LUCIDA_LAMBDA {
            return __builtin_fmaf(p.z, s.z, __builtin_fmaf(p.y, s.y, product(p.x, s.x)));
        };
        return {along(shear_x), along(shear_y)};
    }

    Vec3 origin;
    Vec3 direction;
    Vec3 inverse;
    Vec3 shear_x;
    Vec3 shear_y;
    uint32_t order = 0;
};

}  // namespace lucida
