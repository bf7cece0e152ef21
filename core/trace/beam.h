/// What lets a packet of coherent rays pass over most boxes.
#pragma once

#include "trace/wide_rays.h"

namespace lucida {

/// Bounds a packet's rays by interval arithmetic, to rule out most of a node's children with one test (Boulos, Wald and
/// Shirley 2006). An axis along which the rays go both ways rules out nothing.
class Beam {
public:
    Beam(const WideVec3& origin, const WideVec3& inverse, hn::Mask<decltype(wide_floats)> active) {
        const WideFloats endless = hn::Set(wide_floats, infinity);
        const auto least = [&](WideFloats v) {
            return hn::GetLane(hn::MinOfLanes(wide_floats, hn::IfThenElse(active, v, endless)));
        };
        for (int axis = 0; axis < 3; ++axis) {
            const auto backward = inverse[axis] < hn::Zero(wide_floats);
            const int side = hn::AllFalse(wide_floats, hn::And(active, backward)) ? 0 : 1;
            if (side == 1 && !hn::AllFalse(wide_floats, hn::AndNot(backward, active))) continue;
            const float starts[2] = {-least(hn::Neg(origin[axis])), least(origin[axis])};
            slabs[count++] = {
                axis, side, starts[side], starts[1 - side], least(inverse[axis]), -least(hn::Neg(inverse[axis]))};
        }
    }

    /// A bit for each child that a ray may enter, from far to near.
    HWY_INLINE uint32_t candidates(const BvhNode& node, int octant) const {
        const auto all = [](float x) { return hn::Set(fan_floats, x); };
        const auto unused = hn::Load(fan_words, node.children) == hn::Set(fan_words, no_link);
        FanFloats near = hn::IfThenElseZero(hn::RebindMask(fan_floats, unused), all(infinity));
        FanFloats far = all(1e37F);
        for (const Slab& slab : std::span(slabs, count)) {
            const FanFloats in = hn::Load(fan_floats, node.planes[slab.axis][slab.near_side]) - all(slab.foremost);
            const FanFloats out = hn::Load(fan_floats, node.planes[slab.axis][1 - slab.near_side]) - all(slab.hindmost);
            near = hn::Max(near, hn::Min(in * all(slab.least_inverse), in * all(slab.most_inverse)));
            far = hn::Min(far, hn::Max(out * all(slab.least_inverse), out * all(slab.most_inverse)));
        }
        const auto order = hn::IndicesFromVec(fan_floats, node.far_to_near(octant));
        return bits_of_mask(hn::TableLookupLanes(near, order) <= hn::TableLookupLanes(far * all(box_slack), order));
    }

private:
    struct Slab {
        int axis;
        int near_side;
        float foremost;  ///< Of the origins, in the rays' direction.
        float hindmost;
        float least_inverse;
        float most_inverse;
    };

    Slab slabs[3]{};
    std::size_t count = 0;
};

}  // namespace lucida
