#include "scene/spectrum.h"

#include <algorithm>
#include <cmath>

namespace lucida {
namespace {

constexpr int shortest = 360;
constexpr int longest = 830;

/// The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley 2013, "Simple Analytic Approximations to the CIE XYZ
/// Color Matching Functions".
Vec3d observer(double nanometres) {
    const auto lobe = [nanometres](double peak, double below, double above) {
        const double t = (nanometres - peak) * (nanometres < peak ? below : above);
        return std::exp(-0.5 * t * t);
    };
    return {
        0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) - 0.065 * lobe(501.1, 0.0490, 0.0382),
        0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
        1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725)};
}

/// CIE standard illuminant D65, from 360 to 830 nm in steps of 10.
double daylight(double nanometres) {
    constexpr std::array<double, 48> power{
        46.64,  52.09,  49.98,  54.65,  82.75,  91.49,  93.43,  86.68,  104.86, 117.01, 117.81, 114.86,
        115.92, 108.81, 109.35, 107.80, 104.79, 107.69, 104.41, 104.05, 100.00, 96.33,  95.79,  88.69,
        90.01,  89.60,  87.70,  83.29,  83.70,  80.03,  80.21,  82.28,  78.28,  69.72,  71.61,  74.35,
        61.60,  69.89,  75.09,  63.59,  46.42,  66.81,  63.38,  64.30,  59.45,  51.96,  57.44,  60.31};
    const double steps = (nanometres - shortest) / 10;
    const auto below = static_cast<std::size_t>(steps);
    return std::lerp(power[below], power[below + 1], steps - std::floor(steps));
}

struct Response {
    Vec3d rgb{};
    double luminance = 0;
};

/// What a band one nanometre wide gives, for each from `shortest` on.
const std::vector<Response>& responses() {
    static const std::vector<Response> table = [] {
        std::vector<Response> bands;
        for (int band = shortest; band < longest; ++band) {
            const auto [x, y, z] = observer(band + 0.5);
            bands.push_back({{3.240479 * x - 1.537150 * y - 0.498535 * z, -0.969256 * x + 1.875991 * y + 0.041556 * z,
                              0.055648 * x - 0.204043 * y + 1.057311 * z},
                             y});
        }
        return bands;
    }();
    return table;
}

template <class Function>
Spectrum integrate(Function value_at) {
    Vec3d emitted{};
    Vec3d reflected{};
    Vec3d white{};
    double luminance = 0;
    double nanometres = shortest + 0.5;
    for (const Response& band : responses()) {
        const double value = value_at(nanometres);
        const double light = daylight(nanometres++);
        for (int c = 0; c < 3; ++c) {
            emitted[c] += band.rgb[c] * value;
            reflected[c] += band.rgb[c] * value * light;
            white[c] += band.rgb[c] * light;
        }
        luminance += band.luminance;
    }
    // A colour outside the gamut has a negative channel, which no light can have.
    const auto ratio = [](const Vec3d& a, const Vec3d& b) {
        const auto channel = [&](int c) { return static_cast<float>(std::clamp(a[c] / b[c], 0.0, 1e37)); };
        return Color{channel(0), channel(1), channel(2)};
    };
    return {ratio(reflected, white), ratio(emitted, {luminance, luminance, luminance})};
}

}  // namespace

Spectrum spectrum_to_rgb(std::span<const std::pair<double, double>> nanometres_and_values) {
    const auto samples = nanometres_and_values;
    return integrate([samples](double nanometres) {
        const auto above = std::ranges::upper_bound(samples, nanometres, {}, &std::pair<double, double>::first);
        if (above == samples.begin() || above == samples.end()) return 0.0;
        const auto below = above - 1;
        return std::lerp(below->second, above->second, (nanometres - below->first) / (above->first - below->first));
    });
}

Spectrum blackbody_to_rgb(double kelvin) {
    constexpr double first_constant = 1.191042972e-16;  // 2 h c^2
    constexpr double second_constant = 1.438776877e-2;  // h c / k
    return integrate([kelvin](double nanometres) {
        const double metres = nanometres * 1e-9;
        return 1e-9 * first_constant / (std::pow(metres, 5) * std::expm1(second_constant / (metres * kelvin)));
    });
}

}  // namespace lucida
