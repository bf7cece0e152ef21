/// Hosek and Wilkie 2012, "An Analytic Model for Full Spectral Sky-Dome Radiance", and their sun of 2013, in RGB.
/// Radiance is in watts per square metre, steradian and nanometre, as for a flat spectrum.
#pragma once

#include "sky_tables.h"

#include <lucida/math/color.h>
#include <lucida/math/functions.h>

#include <algorithm>
#include <cmath>

namespace lucida {

/// How much of the tables' whole turbidity `level` + 1 goes into `turbidity`.
inline float turbidity_share(int level, float turbidity) {
    return max(1 - abs(turbidity - static_cast<float>(level + 1)), 0.0F);
}

/// One colour channel of the sky.
struct SkyChannel {
    std::array<float, 10> c{};

    SkyChannel() = default;

    /// The tables hold the control points of a Bezier curve in the cube root of the sun's elevation.
    SkyChannel(int channel, float turbidity, float albedo, float elevation) {
        constexpr std::array<float, 6> binomials{1, 5, 10, 10, 5, 1};
        const float t = std::cbrt(elevation / (pi / 2));
        for (int row = 0; row < 10 * 2 * 6; ++row) {
            const int point = row % 6;
            const float bezier = binomials[point] * static_cast<float>(std::pow(t, point) * std::pow(1 - t, 5 - point));
            const float share =
                turbidity_share(row / 12, turbidity) * (row / 6 % 2 == 0 ? 1 - albedo : albedo) * bezier;
            for (int i = 0; i < 10; ++i) c[i] += share * sky_coefficients[channel * 120 + row][i];
        }
    }

    /// `height` is the cosine of the angle from the zenith, and `gamma` the angle from the sun.
    LUCIDA_KERNEL float radiance(float height, float gamma, float cos_gamma) const {
        constexpr float per_nanometre = 1 / 106.750259F;
        const float lobe = 1 + c[8] * (c[8] - 2 * cos_gamma);
        const float mie = (1 + square(cos_gamma)) / (lobe * sqrt(lobe));
        const float around =
            c[2] + c[3] * exp(c[4] * gamma) + c[5] * square(cos_gamma) + c[6] * mie + c[7] * sqrt(height);
        return max((1 + c[0] * exp(c[1] / (height + 0.01F))) * around * c[9] * per_nanometre, 0.0F);
    }
};

/// On a surface that faces the sun.
inline Color sun_irradiance(float turbidity, float elevation) {
    const float degrees = elevation * (180 / pi);
    const auto above =
        std::upper_bound(sun_elevations.begin() + 1, sun_elevations.end() - 1, degrees) - sun_elevations.begin();
    const float rise = (degrees - sun_elevations[above - 1]) / (sun_elevations[above] - sun_elevations[above - 1]);
    Color sum;
    for (int level = 0; level < 10; ++level) {
        const auto& row = sun_irradiances[level];
        sum += lerp(row[above - 1], row[above], rise) * turbidity_share(level, turbidity);
    }
    return sum;
}

}  // namespace lucida
