/// Filter importance sampling (Ernst, Stamminger and Greiner, 2006): samples are placed as densely as the filter is
/// high, and count for their own pixel alone. That is noisier than spreading them, but the noise is independent from
/// pixel to pixel, as a denoiser expects.
#pragma once

#include <lucida/filter.h>

namespace lucida {

/// A filter's weights at the middles of `count` equal steps across its support.
std::vector<float> tabulate(const Filter& filter, int count);

/// As a Filter, it gives every sample of a pixel the same weight.
class PixelFilter final : public Filter {
public:
    /// Negative lobes are left out.
    explicit PixelFilter(const Filter& wanted);

    void weights(const Batch<float, float>& batch) const override;
    /// Turns points of the unit square into places about the pixel that fills it.
    void place(int count, Lanes<Vec2> points) const;

    LUCIDA_KERNEL static Vec2 placed(const float* table, Vec2 point) {
        const auto along = [table](float u) LUCIDA_LAMBDA {
            const float position = clamp(u * steps, 0.0F, steps - 1e-3F);
            const int step = static_cast<int>(position);
            return lerp(table[step], table[step + 1], position - static_cast<float>(step));
        };
        return {along(point.x), along(point.y)};
    }

    static constexpr int steps = 256;
    std::array<float, steps + 1> quantiles{};
};

}  // namespace lucida
