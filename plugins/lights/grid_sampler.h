/// Picks points of the unit square in proportion to a grid of weights, with a few table reads and no search.
///
/// Each axis is cut at knots into slots of equal probability, so a random number leads straight to its slot, and the
/// map is continuous and keeps stratification. Knots are moved to where the density stays constant within each cell,
/// so that it can be looked up too. The density is nowhere zero.
#pragma once

#include <lucida/math/vector.h>
#include <lucida/plugin/object.h>

#include <algorithm>
#include <numeric>

namespace lucida {

class GridSampler {
public:
    struct Point {
        Vec2 uv;
        float density = 0;
    };

    GridSampler() = default;

    /// `fill_row(row, std::span<float>)` gives a row's weights, which must be finite and not negative.
    template <class FillRow>
    GridSampler(Setup& setup, int columns, int rows, FillRow fill_row) : width(columns), height(rows) {
        const std::span cells = setup.allocate<float>(static_cast<std::size_t>(width) * height);
        const std::span across = setup.allocate<float>(static_cast<std::size_t>(column_slots + 1) * height);
        const std::span down = setup.allocate<float>(row_slots + 1);
        const auto row_of = [&](int y) { return cells.subspan(static_cast<std::size_t>(y) * width, width); };
        std::vector<float> totals(height);
        for (int y = 0; y < height; ++y) {
            fill_row(y, row_of(y));
            totals[y] = cut(row_of(y), across.subspan(y * (column_slots + 1), column_slots + 1));
        }
        mean = cut(totals, down);
        for (int y = 0; y < height; ++y) {
            for (float& cell : row_of(y)) cell *= totals[y];
        }
        densities = cells.data();
        column_knots = across.data();
        row_knots = down.data();
    }

    float mean_weight() const { return mean; }

    LUCIDA_KERNEL Point sample(Vec2 random) const {
        const Place y = place(row_knots, 0, row_slots, random.y);
        const Place x = place(column_knots, y.cell * (column_slots + 1), column_slots, random.x);
        return {{x.position / static_cast<float>(width), y.position / static_cast<float>(height)},
                densities[y.cell * width + x.cell]};
    }

    LUCIDA_KERNEL float density(Vec2 uv) const {
        return densities[index_of(uv.y, height) * width + index_of(uv.x, width)];
    }

private:
    static constexpr int row_slots = 4096;
    static constexpr int column_slots = 512;
    /// The share of the probability that is spread evenly, so that no slot is too long.
    static constexpr double even_share = 0.02;

    struct Place {
        float position = 0;
        int cell = 0;
    };

    /// In range, also for NaN.
    LUCIDA_KERNEL static int index_of(float share, int count) {
        return min(static_cast<int>(clamp(share, 0.0F, 1.0F) * static_cast<float>(count)), count - 1);
    }

    LUCIDA_KERNEL static Place place(const float* knots, int first, int slots, float random) {
        const int slot = index_of(random, slots);
        const float low = knots[first + slot];
        const float high = knots[first + slot + 1];
        const float position = lerp(low, high, random * static_cast<float>(slots) - static_cast<float>(slot));
        // Rounding must not carry a point into the next slot's cell.
        const float inside = clamp(position, low, max(low, high * (1 - 2 * rounding_error)));
        return {inside, static_cast<int>(inside)};
    }

    /// Places the knots, in cells, and replaces the weights by the densities that result. Returns the weights' mean.
    static float cut(std::span<float> weights, std::span<float> knots) {
        const int count = static_cast<int>(weights.size());
        const int slots = static_cast<int>(knots.size()) - 1;
        const double total = std::reduce(weights.begin(), weights.end(), 0.0);
        const double scale = total > 0 ? slots * (1 - even_share) / total : 0;
        const double even = slots * (total > 0 ? even_share : 1) / count;

        int cell = 0;  // The first cell and slot that are not yet laid.
        int slot = 0;
        const auto lay = [&](int end_cell, int end_slot) {
            const float step = static_cast<float>(end_cell - cell) / static_cast<float>(end_slot - slot);
            for (int i = slot; i < end_slot; ++i)
                knots[i] = static_cast<float>(cell) + static_cast<float>(i - slot) * step;
            std::fill(weights.begin() + cell, weights.begin() + end_cell,
                      static_cast<float>(count) / (step * static_cast<float>(slots)));
            cell = end_cell;
            slot = end_slot;
        };
        // Dim cells share one slot, which ends where a bright cell begins; that has slots of its own.
        double reached = 0;
        for (int i = 0; i + 1 < count; ++i) {
            const double due = weights[i] * scale + even;
            reached += due;
            const int end_slot = min(static_cast<int>(reached + 0.5), slots - 1);
            if (due >= 1 && cell < i && end_slot > slot + 1) lay(i, slot + 1);
            if (end_slot > slot) lay(i + 1, end_slot);
        }
        lay(count, slots);
        knots[slots] = static_cast<float>(count);
        return static_cast<float>(total / count);
    }

    const float* densities = nullptr;
    const float* column_knots = nullptr;
    const float* row_knots = nullptr;
    int width = 0;
    int height = 0;
    float mean = 0;
};

}  // namespace lucida
