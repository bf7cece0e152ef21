/// The nodes and leaves of a Hierarchy, and the watertight triangle test that both traversals share.
#pragma once

#include "trace/hierarchy.h"
#include "trace/simd.h"

namespace lucida {

/// A node's children, and a leaf's triangles, fill one such vector.
inline constexpr hn::CappedTag<float, 8> fan_floats;
inline constexpr hn::CappedTag<Word, 8> fan_words;
inline constexpr int fan = static_cast<int>(hn::MaxLanes(fan_floats));
using FanFloats = hn::Vec<decltype(fan_floats)>;

HWY_INLINE uint32_t bits_of_mask(hn::Mask<decltype(fan_floats)> mask) {
    uint8_t bits[8] = {};
    hn::StoreMaskBits(fan_floats, mask, bits);
    return bits[0];
}

struct alignas(64) BvhNode {
    float planes[3][2][fan];  ///< By axis, then low or high. An unused child's box is inside out.
    Link children[fan];       ///< The unused come last.
    /// For each octant of directions, the children from far to near, four bits each.
    uint32_t order[8];

    HWY_INLINE auto far_to_near(int octant) const {
        const auto nibbles = hn::ShiftLeft<2>(hn::Iota(fan_words, 0));
        return (hn::Set(fan_words, order[octant]) >> nibbles) & hn::Set(fan_words, fan - 1);
    }
};

struct alignas(64) BvhLeaf {
    float corners[3][3][fan];  ///< By corner, then axis. NaN in unused lanes.
    uint32_t ids[fan];         ///< Rising.

    static constexpr uint32_t unused = ~0U;
};

template <class T>
const T& follow(const std::byte* buffer, Link link) {
    constexpr Link kind = std::is_same_v<T, BvhLeaf> ? Link{1} : Link{0};
    return *reinterpret_cast<const T*>(buffer + std::size_t{link} * 16 - kind * 16);
}

/// Boxes are padded for the rounding of their own coordinates; this factor covers that of the ray's.
inline constexpr float box_slack = 1 + 16 * rounding_error;

LUCIDA_KERNEL float safe_inverse(float x) { return 1 / copysign(max(abs(x), 1e-20F), x); }

/// Whether the origin lies in a triangle projected along the ray (Woop, Benthin and Wald 2013). Each vertex is
/// projected alike for all its triangles, and each edge's products are the same on both sides, so none slips between.
template <class V>
HWY_INLINE auto covers_origin(const V (&x)[3], const V (&y)[3]) {
    const V u = x[2] * y[1] - y[2] * x[1];
    const V v = x[0] * y[2] - y[0] * x[2];
    const V w = x[1] * y[0] - y[1] * x[0];
    const V zero = hn::Zero(hn::DFromV<V>());
    const V least = hn::Min(hn::Min(u, v), w);
    const V most = hn::Max(hn::Max(u, v), w);
    // All three are zero for a triangle seen edge on, wherever it is.
    return hn::Xor(least >= zero, most <= zero);
}

/// a b - c, rounded about once where the two nearly cancel.
template <class V>
HWY_INLINE V product_less(V a, V b, V c) {
#if HWY_NATIVE_FMA
    return hn::MulSub(a, b, c);
#else
    // Dekker's split: halves of 12 bits multiply exactly.
    const auto high = [](V x) { return hn::And(x, hn::Set(hn::DFromV<V>(), float_from_bits(0xfffff000U))); };
    return high(a) * high(b) - c + high(a) * (b - high(b)) + (a - high(a)) * high(b) + (a - high(a)) * (b - high(b));
#endif
}

/// The cross product of a triangle's edges. Each product's rounding is carried along (Kahan), or a sliver's plane would
/// tilt and shadow itself.
template <class V>
HWY_INLINE void plane_normal(const V (&corners)[3][3], V (&normal)[3]) {
    const auto edge = [&](int to, int axis) { return corners[to][axis % 3] - corners[0][axis % 3]; };
    for (int axis = 0; axis < 3; ++axis) {
        const V product = edge(1, axis + 2) * edge(2, axis + 1);
        normal[axis] = product_less(edge(1, axis + 1), edge(2, axis + 2), product) -
                       product_less(edge(1, axis + 2), edge(2, axis + 1), product);
    }
}

template <class V>
HWY_INLINE V dot(const V (&a)[3], const V (&b)[3]) {
    return hn::MulAdd(a[0], b[0], hn::MulAdd(a[1], b[1], a[2] * b[2]));
}

}  // namespace lucida
