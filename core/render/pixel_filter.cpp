#include "render/pixel_filter.h"

#include "render/wave_state.h"

#include <algorithm>

namespace lucida {

std::vector<float> tabulate(const Filter& filter, int count) {
    Scratch scratch;
    const auto offsets = scratch.lanes<float>(count);
    const auto weights = scratch.lanes<float>(count);
    for (int i = 0; i < count; ++i) {
        offsets.set(i, filter.support * (static_cast<float>(2 * i + 1) / static_cast<float>(count) - 1));
    }
    call_alone(scratch, filter, &Filter::weights, count, offsets, weights);
    std::vector<float> table(count);
    for (int i = 0; i < count; ++i) table[i] = weights[i];
    return table;
}

PixelFilter::PixelFilter(const Filter& wanted) {
    constexpr int fine_steps = 16 * steps;
    std::vector<float> below = tabulate(wanted, fine_steps);
    float total = 0;
    for (float& weight : below) weight = total += max(weight, 0.0F);
    for (int i = 0; i <= steps; ++i) {
        // The ends stay clear of the far tails, which a straight last step would fill too densely.
        const float share = clamp(static_cast<float>(i), 0.1F, steps - 0.1F) / steps;
        const auto step = static_cast<float>(std::ranges::lower_bound(below, share * total) - below.begin());
        quantiles[i] = 0.5F + wanted.support * ((2 * step + 1) / fine_steps - 1);
    }
}

void PixelFilter::weights(const Batch<float, float>& batch) const {
    for_each(batch.count, [out = batch.out](Lane i) { out.set(i, 1); });
}

void PixelFilter::place(int count, Lanes<Vec2> points) const {
    for_each(count, [=, table = quantiles.data()](Lane i) { points.set(i, placed(table, points[i])); });
}

}  // namespace lucida
