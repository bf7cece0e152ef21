/// What lets a packet of coherent rays pass over most boxes.
#pragma once

#include "trace/wide_rays.h"

namespace lucida {

/// The least and the greatest of some lanes of several vectors.
struct WideBounds {
    WideVec3 low = in_all_lanes(splat(infinity));
    WideVec3 high = in_all_lanes(splat(-infinity));

    HWY_INLINE void add(const WideVec3& v, Sights::Mask chosen) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = hn::IfThenElse(chosen, hn::Min(low[axis], v[axis]), low[axis]);
            high[axis] = hn::IfThenElse(chosen, hn::Max(high[axis], v[axis]), high[axis]);
        }
    }

    HWY_INLINE Bounds overall() const {
        const auto least = [&](int axis) { return hn::GetLane(hn::MinOfLanes(wide_floats, low[axis])); };
        const auto most = [&](int axis) { return hn::GetLane(hn::MaxOfLanes(wide_floats, high[axis])); };
        return {{least(0), least(1), least(2)}, {most(0), most(1), most(2)}};
    }
};

/// A box about a packet's origins whose sides move as the outermost directions do, to rule out most of a node's
/// children with one test (after Boulos, Wald and Shirley 2006).
class Beam {
public:
    Beam(const Bounds& origins, const Bounds& directions) {
        for (int axis = 0; axis < 3; ++axis) {
            // Its high side must be past a child's low side, and the other way round. The sums with zero make a side
            // that stands still stray outward, whatever the sign of its zero.
            sides[axis][0] = {origins.high[axis], safe_inverse(directions.high[axis] + 0.0F)};
            sides[axis][1] = {origins.low[axis], -safe_inverse(0.0F - directions.low[axis])};
            octant |= directions.center()[axis] < 0 ? 1U << axis : 0;
        }
    }

    /// Appends the places of the children that a ray may enter, from far to near, and counts them.
    HWY_INLINE int list_candidates(const BvhNode& node, Word first_place, Word* list) const {
        const auto all = [](float x) { return hn::Set(fan_floats, x); };
        const auto unused = hn::Load(fan_words, node.children) == hn::Set(fan_words, no_link);
        FanFloats near = hn::IfThenElseZero(hn::RebindMask(fan_floats, unused), all(infinity));
        FanFloats far = all(1e37F);
        for (int axis = 0; axis < 3; ++axis) {
            for (int k = 0; k < 2; ++k) {
                const Side& side = sides[axis][k];
                const FanFloats t = (hn::Load(fan_floats, node.planes[axis][k]) - all(side.start)) * all(side.inverse);
                if ((side.inverse > 0) == (k == 0)) {
                    near = hn::Max(near, t);
                } else {
                    far = hn::Min(far, t);
                }
            }
        }
        const auto children = node.far_to_near(octant);
        const auto order = hn::IndicesFromVec(fan_floats, children);
        const auto enters = hn::TableLookupLanes(near, order) <= hn::TableLookupLanes(far * all(box_slack), order);
        append(fan_words, children + hn::Set(fan_words, first_place), hn::RebindMask(fan_words, enters), list);
        return count_of(fan_floats, enters);
    }

private:
    struct Side {
        float start;
        float inverse;
    };

    Side sides[3][2]{};
    std::size_t octant = 0;
};

}  // namespace lucida
