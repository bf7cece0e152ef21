/// The watertight test of a vector of rays, each against a quad, that both traversals share.
#pragma once

#include <lucida/math/vector.h>

#include "trace/simd.h"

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

/// Rays, with the projections along them (Woop, Benthin and Wald 2013). Each vertex is projected alike for all its
/// triangles, and each edge's products are the same on both sides, so no ray slips between.
class Sights {
public:
    using Mask = hn::Mask<decltype(wide_floats)>;

    struct Cover {
        Mask first;
        Mask second;
        WideVec3 to_edge;  ///< From the origin to the quad's b.
    };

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

    /// The lanes whose line goes through abc, and through dbc.
    HWY_INLINE Cover cover(const WideVec3& a, const WideVec3& b, const WideVec3& c, const WideVec3& d) const {
        const WideVec3 to_edge = b - origin;
        const Point p = projected(to_edge);
        const Point q = projected(c - origin);
        const WideFloats u = side(q, p);
        const auto covers = [&](const WideVec3& apex) LUCIDA_LAMBDA {
            const Point r = projected(apex - origin);
            const WideFloats v = side(r, q);
            const WideFloats w = side(p, r);
            // All three are zero for a triangle seen edge on, wherever it is.
            return hn::Xor(hn::Min(hn::Min(u, v), w) >= hn::Zero(wide_floats),
                           hn::Max(hn::Max(u, v), w) <= hn::Zero(wide_floats));
        };
        return {covers(a), covers(d), to_edge};
    }

    /// To the plane of a triangle that is `covered`; infinite for the other lanes, and where it lies behind.
    HWY_INLINE WideFloats distance(Mask covered, const WideVec3& to_edge, const WideVec3& normal) const {
        const WideFloats t = dot(to_edge, normal) / dot(direction, normal);
        return hn::IfThenElse(hn::And(covered, t > hn::Zero(wide_floats)), t, hn::Set(wide_floats, infinity));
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
