/// The watertight test of a vector of rays, each against a quad, that all traversals share.
#pragma once

#include <lucida/render/path_types.h>

#include "trace/quads.h"
#include "trace/transpose.h"

namespace lucida {

using WideVec3 = std::array<WideFloats, 3>;

HWY_INLINE WideVec3 operator-(const WideVec3& a, const WideVec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

HWY_INLINE WideFloats dot(const WideVec3& a, const WideVec3& b) {
    return hn::MulAdd(a[0], b[0], hn::MulAdd(a[1], b[1], a[2] * b[2]));
}

HWY_INLINE WideVec3 in_all_lanes(const Vec3& v) {
    return {hn::Set(wide_floats, v.x), hn::Set(wide_floats, v.y), hn::Set(wide_floats, v.z)};
}

/// a b - c, rounded about once where the two nearly cancel.
HWY_INLINE WideFloats product_less(WideFloats a, WideFloats b, WideFloats c) {
#if HWY_NATIVE_FMA
    return hn::MulSub(a, b, c);
#else
    // Dekker's split: halves of 12 bits multiply exactly.
    const auto high = [](WideFloats x) { return hn::And(x, hn::Set(wide_floats, float_from_bits(0xfffff000U))); };
    return high(a) * high(b) - c + high(a) * (b - high(b)) + (a - high(a)) * high(b) + (a - high(a)) * (b - high(b));
#endif
}

/// The cross product of a triangle's edges. Each product's rounding is carried along (Kahan), or a sliver's plane would
/// tilt and shadow itself.
HWY_INLINE WideVec3 plane_normal(const WideVec3& apex, const WideVec3& b, const WideVec3& c) {
    const WideVec3 e = c - b;
    const WideVec3 f = apex - b;
    const auto across = [&](int i, int k) LUCIDA_LAMBDA {
        const WideFloats product = e[k] * f[i];
        return product_less(e[i], f[k], product) - product_less(e[k], f[i], product);
    };
    return {across(1, 2), across(2, 0), across(0, 1)};
}

/// Three words of a row as a point, and the fourth.
struct WidePoint {
    WideVec3 at;
    WideWords fourth;

    template <class Row>
    static HWY_INLINE WidePoint load(const Row& row, int word) {
        const auto [x, y, z, w] = load_columns([&](int lane) LUCIDA_LAMBDA { return row(lane) + word; });
        return {{hn::BitCast(wide_floats, x), hn::BitCast(wide_floats, y), hn::BitCast(wide_floats, z)}, w};
    }
};

struct WideQuad {
    WideVec3 a;
    WideVec3 b;
    WideVec3 c;
    WideVec3 d;
    WideWords id;
    WideWords neighbour;
    WideVec3 normal = plane_normal(a, b, c);
    WideVec3 neighbour_normal = plane_normal(d, b, c);

    /// `row(lane)` gives the words of a Quad.
    template <class Row>
    static HWY_INLINE WideQuad load(const Row& row) {
        const WidePoint first = WidePoint::load(row, 0);
        const WidePoint third = WidePoint::load(row, 8);
        return {first.at,    WidePoint::load(row, 4).at, third.at, WidePoint::load(row, 12).at, first.fourth,
                third.fourth};
    }

    static HWY_INLINE WideQuad spread(const Quad& quad) {
        return {in_all_lanes(quad.a), in_all_lanes(quad.b),         in_all_lanes(quad.c),
                in_all_lanes(quad.d), hn::Set(wide_words, quad.id), hn::Set(wide_words, quad.neighbour)};
    }
};

/// The first two members of some Hits.
struct WideHit {
    WideFloats t;
    WideWords primitive;

    static HWY_INLINE WideHit load(Lanes<Hit> hits, Lane first) {
        return {floats_at(hits, first, 0), hn::Load(wide_words, &hits.word(first, 1))};
    }

    HWY_INLINE void store(Lanes<Hit> hits, Lane first) const {
        hn::Store(hn::BitCast(wide_words, t), wide_words, &hits.word(first, 0));
        hn::Store(primitive, wide_words, &hits.word(first, 1));
    }
};

/// Rays, with the projections along them (Woop, Benthin and Wald 2013). Each vertex is projected alike for all its
/// triangles, and each edge's products are the same on both sides, so no ray slips between.
class Sights {
public:
    using Mask = hn::Mask<decltype(wide_floats)>;

    static HWY_INLINE Sights of(Lanes<Ray> rays, Lane first) {
        const auto point = [&](int word) LUCIDA_LAMBDA {
            return WideVec3{floats_at(rays, first, word), floats_at(rays, first, word + 1),
                            floats_at(rays, first, word + 2)};
        };
        return {point(0), point(4)};
    }

    HWY_INLINE Sights(const WideVec3& from, const WideVec3& along) : origin(from), direction(along) {
        const WideVec3 size{hn::Abs(along[0]), hn::Abs(along[1]), hn::Abs(along[2])};
        const Mask z_leads = size[2] >= hn::Max(size[0], size[1]);
        const Mask y_leads = size[1] >= size[0];
        const auto by_lead = [&](WideFloats x, WideFloats y, WideFloats z)
                                 LUCIDA_LAMBDA { return hn::IfThenElse(z_leads, z, hn::IfThenElse(y_leads, y, x)); };
        const WideFloats zero = hn::Zero(wide_floats);
        const auto& [x, y, z] = along;
        across = {by_lead(hn::Neg(y), zero, z), by_lead(x, hn::Neg(z), zero), by_lead(zero, y, hn::Neg(x))};
        up = {by_lead(hn::Neg(z), y, zero), by_lead(zero, hn::Neg(x), z), by_lead(x, zero, hn::Neg(y))};
    }

    /// Infinitely far for a miss.
    HWY_INLINE WideHit hit(const WideQuad& quad) const {
        const WideFloats zero = hn::Zero(wide_floats);
        const WideVec3 to_edge = quad.b - origin;
        const Point p = projected(to_edge);
        const Point q = projected(quad.c - origin);
        const WideFloats u = side(q, p);
        const auto distance = [&](const WideVec3& apex, const WideVec3& normal) LUCIDA_LAMBDA {
            const Point r = projected(apex - origin);
            const WideFloats v = side(r, q);
            const WideFloats w = side(p, r);
            // All three are zero for a triangle seen edge on, wherever it is.
            const Mask covers = hn::Xor(hn::Min(hn::Min(u, v), w) >= zero, hn::Max(hn::Max(u, v), w) <= zero);
            const WideFloats t = dot(to_edge, normal) / dot(direction, normal);
            return hn::IfThenElse(hn::And(covers, t > zero), t, hn::Set(wide_floats, infinity));
        };
        const WideFloats first = distance(quad.a, quad.normal);
        const WideFloats second = distance(quad.d, quad.neighbour_normal);
        return {hn::Min(first, second),
                hn::IfThenElse(hn::RebindMask(wide_words, second < first), quad.neighbour, quad.id)};
    }

    WideVec3 origin;
    WideVec3 direction;

private:
    struct Point {
        WideFloats x;
        WideFloats y;
    };

    HWY_INLINE Point projected(const WideVec3& offset) const { return {dot(offset, across), dot(offset, up)}; }
    static HWY_INLINE WideFloats side(Point p, Point q) { return p.x * q.y - p.y * q.x; }

    WideVec3 across;
    WideVec3 up;
};

}  // namespace lucida
