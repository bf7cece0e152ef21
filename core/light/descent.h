/// One step down the light tree.
#pragma once

#include <lucida/plugin/description.h>

#include "light/light_tree.h"

namespace lucida {

/// Within 0.2%, at a tenth of the cost of a root and a division.
LUCIDA_KERNEL float rough_inverse_root(float x) {
    const float guess = float_from_bits(0x5f375a86U - (bits_of(x) >> 1U));
    return guess * (1.5F - 0.5F * x * guess * guess);
}

/// Zero only where no light of the branch can reach the receiver. Adding the sine of an angle to a cosine stands in
/// for turning by that angle: both reach zero at the same place.
LUCIDA_KERNEL float importance(const LightTree::Branch& branch, const Receiver& at) {
    const Vec3 offset = branch.center - at.position;
    const float per_distance = rough_inverse_root(length_squared(offset) + 1e-30F);
    const float facing = (branch.radius - dot(branch.axis, offset)) * per_distance + branch.leeway;
    const float arriving = (branch.radius + dot(at.normal, offset)) * per_distance + (1 - length_squared(at.normal));
    return branch.strength * clamp(facing, 0.0F, 1.0F) * clamp(arriving, 0.0F, 1.0F) *
           square(min(per_distance, branch.per_radius));
}

struct Descent {
    uint32_t node = 0;
    Flag arrived = false;
};

/// While choosing, `emitter` ends as a place in the tree's order; while weighing, it starts as one.
template <bool Choosing>
LUCIDA_KERNEL void step_down(const LightTree::Node& node, const Receiver& at, LightPick& pick, Descent& descent) {
    float weights[LightTree::fan];
    float total = 0;
#pragma GCC unroll 4
    for (int k = 0; k < LightTree::fan; ++k) total += weights[k] = importance(node.branches[k], at);

    const float target = pick.random * total;
    float before = 0;
    float sum = weights[0];
    float weight = weights[0];
    uint32_t next = node.branches[0].node;
    uint32_t last = node.branches[0].last;
#pragma GCC unroll 4
    for (int k = 1; k < LightTree::fan; ++k) {
        const bool later = Choosing ? target >= sum && weights[k] > 0 : pick.emitter > last;
        before = later ? sum : before;
        weight = later ? weights[k] : weight;
        next = later ? node.branches[k].node : next;
        last = later ? node.branches[k].last : last;
        sum += weights[k];
    }
    const LightPick further{Choosing ? last : pick.emitter, total > 0 ? pick.probability * weight / total : 0,
                            clamp((target - before) / weight, 0.0F, below_one)};
    pick = select(descent.arrived, pick, further);
    descent = descent.arrived ? descent : Descent{next, next == 0};
}

}  // namespace lucida
