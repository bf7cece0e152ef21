/// The nodes of a Hierarchy.
#pragma once

#include "trace/hierarchy.h"
#include "trace/simd.h"

namespace lucida {

/// A node's children fill one such vector.
inline constexpr hn::CappedTag<float, 8> fan_floats;
inline constexpr hn::CappedTag<Word, 8> fan_words;
inline constexpr int fan = static_cast<int>(hn::MaxLanes(fan_floats));
using FanFloats = hn::Vec<decltype(fan_floats)>;

struct alignas(64) BvhNode {
    float planes[3][2][fan];  ///< By axis, then low or high. An unused child's box is inside out.
    Link children[fan];       ///< The unused come last.
    /// For each octant of directions, the children from far to near, four bits each.
    uint32_t order[8];

    Bounds box_of(std::size_t child) const {
        const auto side = [&](int s) { return Vec3{planes[0][s][child], planes[1][s][child], planes[2][s][child]}; };
        return {side(0), side(1)};
    }

    HWY_INLINE auto far_to_near(std::size_t octant) const {
        const auto nibbles = hn::ShiftLeft<2>(hn::Iota(fan_words, 0));
        return (hn::Set(fan_words, order[octant]) >> nibbles) & hn::Set(fan_words, fan - 1);
    }
};

}  // namespace lucida
