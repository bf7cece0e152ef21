/// Elementary functions without calls or tables, so that loops over them vectorise. Good to a few parts in 10^7.
#pragma once

#include <lucida/math/scalar.h>

namespace lucida {

/// c0 + c1 x + c2 x^2 + ...
template <class... Rest>
LUCIDA_KERNEL constexpr float polynomial(float x, float c0, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return c0;
    } else {
        return c0 + x * polynomial(x, rest...);
    }
}

/// Zero below -87, and stops growing at 88.
LUCIDA_KERNEL float exp(float x) {
    const float limited = clamp(x, -87.0F, 88.0F);
    const float twos = floor(limited * 1.44269504F + 0.5F);
    // ln 2 in two parts, the first exact in a product.
    const float rest = limited - twos * 0.693359375F + twos * 2.12194440e-4F;
    const float series = polynomial(rest, 1.0F, 1.0F, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720);
    const float scale = float_from_bits(static_cast<uint32_t>(static_cast<int>(twos) + 127) << 23U);
    return x < -87 ? 0 : series * scale;
}

/// For x > 0; zero gives about -88.
LUCIDA_KERNEL float log(float x) {
    // Splits x into 2^twos times a number between sqrt(1/2) and sqrt(2).
    const int twos = static_cast<int>(bits_of(x) - 0x3f3504f3U) >> 23;
    const float rest = float_from_bits(bits_of(x) - (static_cast<uint32_t>(twos) << 23U));
    const float s = (rest - 1) / (rest + 1);
    return static_cast<float>(twos) * 0.693147181F +
           s * polynomial(s * s, 2.0F, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9);
}

/// Zero for x <= 0.
LUCIDA_KERNEL float pow(float x, float power) { return x > 0 ? exp(log(x) * power) : 0; }

struct SinCos {
    float sin = 0;
    float cos = 1;
};

LUCIDA_KERNEL SinCos sincos(float angle) {
    const float halves = floor(angle * inv_pi + 0.5F);
    const float x = angle - halves * 3.140625F - halves * 9.67653590e-4F;
    const float flip = 1 - 4 * fract(halves * 0.5F);
    return {flip * x * polynomial(x * x, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880, -1.0F / 39916800.0F),
            flip * polynomial(x * x, 1.0F, -1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40320, -1.0F / 3628800,
                              1.0F / 479001600.0F)};
}
LUCIDA_KERNEL float sin(float angle) { return sincos(angle).sin; }
LUCIDA_KERNEL float cos(float angle) { return sincos(angle).cos; }
LUCIDA_KERNEL float tan(float angle) { return sin(angle) / cos(angle); }

/// In [-pi, pi]. The polynomial is 4.4.49 of Abramowitz and Stegun.
LUCIDA_KERNEL float atan2(float y, float x) {
    const float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37F);
    const float octant =
        ratio * polynomial(ratio * ratio, 1.0F, -0.3333314528F, 0.1999355085F, -0.1420889944F, 0.1065626393F,
                           -0.0752896400F, 0.0429096138F, -0.0161657367F, 0.0028662257F);
    const float quadrant = abs(y) > abs(x) ? pi / 2 - octant : octant;
    return copysign(x < 0 ? pi - quadrant : quadrant, y);
}
LUCIDA_KERNEL float atan(float x) { return atan2(x, 1.0F); }
/// These two take arguments a little outside [-1, 1] as the nearer end.
LUCIDA_KERNEL float acos(float x) { return atan2(safe_sqrt((1 - x) * (1 + x)), x); }
LUCIDA_KERNEL float asin(float x) { return atan2(x, safe_sqrt((1 - x) * (1 + x))); }

/// 7.1.26 of Abramowitz and Stegun; the error is absolute.
LUCIDA_KERNEL float erf(float x) {
    const float t = 1 / (1 + 0.3275911F * abs(x));
    const float tail = t * polynomial(t, 0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F, 1.061405429F);
    return copysign(1 - tail * exp(-x * x), x);
}

}  // namespace lucida
