#include <lucida/math/functions.h>
#include <lucida/render/image.h>

#include "trace/memory.h"

#include <tbb/parallel_for.h>

namespace lucida {
namespace {

template <ToneMap Curve>
LUCIDA_KERNEL float compress(float light) {
    const float x = clamp(light, 0.0F, 1e9F);
    if constexpr (Curve == ToneMap::reinhard) return x / (1 + x);
    // Krzysztof Narkowicz's fit to the ACES curve, whose input he scales by 0.6.
    const float s = 0.6F * x;
    if constexpr (Curve == ToneMap::filmic) return s * (2.51F * s + 0.03F) / (s * (2.43F * s + 0.59F) + 0.14F);
    return x;
}

LUCIDA_KERNEL uint32_t to_byte(float x) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise.
    return static_cast<int>(clamp(x, 0.0F, 1.0F) * 255 + 0.5F);
}

template <ToneMap Curve>
LUCIDA_KERNEL uint32_t srgb_byte(float light) {
    const float x = compress<Curve>(light);
    return to_byte(x <= 0.0031308F ? 12.92F * x : 1.055F * pow(x, 1 / 2.4F) - 0.055F);
}

/// A row as planes of red, green, blue and alpha.
template <ToneMap Curve>
void encode_row(const float* planes, int width, float gain, uint32_t* out) {
#pragma omp simd
    for (int x = 0; x < width; ++x) {
        const float alpha = planes[3 * width + x];
        const float scale = alpha > 0 ? gain / alpha : gain;
        out[x] = srgb_byte<Curve>(planes[x] * scale) | srgb_byte<Curve>(planes[width + x] * scale) << 8 |
                 srgb_byte<Curve>(planes[2 * width + x] * scale) << 16 | to_byte(alpha) << 24;
    }
}

}  // namespace

std::vector<uint32_t> to_display(const Image& image, const Display& display, Backdrop backdrop) {
    const auto encode = display.tone_map == ToneMap::reinhard ? encode_row<ToneMap::reinhard>
                        : display.tone_map == ToneMap::filmic ? encode_row<ToneMap::filmic>
                                                              : encode_row<ToneMap::clip>;
    const std::size_t width = image.width;
    const std::size_t stride = image.channels.size();
    const std::size_t used = image.has_alpha() && backdrop == Backdrop::transparent ? 4 : 3;
    const float gain = __builtin_exp2f(display.exposure);
    std::vector<uint32_t> out;
    fill_large(out, width * image.height, 0U);
    if (out.empty()) return out;
    tbb::parallel_for(tbb::blocked_range<int>(0, image.height, 16), [&](const tbb::blocked_range<int>& rows) {
        std::vector<float> planes(4 * width, 1.0F);
        for (int y = rows.begin(); y < rows.end(); ++y) {
            const float* row = image.at(0, y);
            for (std::size_t channel = 0; channel < used; ++channel) {
                for (std::size_t x = 0; x < width; ++x) planes[channel * width + x] = row[x * stride + channel];
            }
            encode(planes.data(), image.width, gain, &out[y * width]);
        }
    });
    return out;
}

}  // namespace lucida
