/// Picks points of the unit square in proportion to a grid of weights, with four table reads and no search.
///
/// Each axis is cut at knots into slots of equal probability, so a random number leads straight to its slot, and the
/// map is continuous and keeps stratification. Knots are moved to where the density stays constant within each cell,
/// so that it can be looked up too. The density is nowhere zero.
#pragma once

#include <lucida/math/vector.h>
#include <lucida/plugin/object.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace lucida {

/// One axis of a grid. Its knots count cells in fixed point, so that the narrowest slot still has a precise width.
class SlottedAxis {
public:
    struct Place {
        float share = 0;
        float density = 0;
        int cell = 0;
    };

    int cells = 1;
    int slots = 1;

    SlottedAxis() = default;
    SlottedAxis(int cell_count, int slot_count)
        : cells(cell_count),
          slots(slot_count),
          shift(31 - static_cast<int>(std::bit_width(static_cast<unsigned>(cells)))) {}

    LUCIDA_KERNEL int cell_at(float share) const { return index_of(share, cells); }

    /// The axis's knots begin at `knots[first]`.
    LUCIDA_KERNEL Place sample(const int* knots, int first, float random) const {
        const int slot = index_of(random, slots);
        const int low = knots[first + slot];
        const int width = knots[first + slot + 1] - low;
        const float within = clamp(random * static_cast<float>(slots) - static_cast<float>(slot), 0.0F, 1.0F);
        const int position = low + min(static_cast<int>(within * static_cast<float>(width)), width - 1);
        const auto whole = static_cast<float>(cells << shift);
        return {static_cast<float>(position) / whole, whole / (static_cast<float>(width) * static_cast<float>(slots)),
                position >> shift};
    }

    /// Places `slots` + 1 knots, and replaces the weights by the densities that result. Returns the weights' mean.
    float cut(std::span<float> weights, std::span<int> knots) const {
        // Part of the probability is spread evenly, so that no slot is too long.
        constexpr double even_share = 0.03;
        const double total = std::reduce(weights.begin(), weights.end(), 0.0);
        const double scale = total > 0 ? slots * (1 - even_share) / total : 0;
        const double even = slots * (total > 0 ? even_share : 1) / cells;

        int cell = 0;  // The first cell and slot that are not yet laid.
        int slot = 0;
        const auto lay = [&](int end_cell, int end_slot) {
            const double step = static_cast<double>(end_cell - cell) / (end_slot - slot);
            for (int i = slot; i < end_slot; ++i)
                knots[i] = static_cast<int>((cell + (i - slot) * step) * (1 << shift));
            std::fill(weights.begin() + cell, weights.begin() + end_cell, static_cast<float>(cells / (step * slots)));
            cell = end_cell;
            slot = end_slot;
        };
        // Dim cells share one slot, which ends where a bright cell begins; that has slots of its own.
        double rounded_up = 0.5;
        for (int i = 0; i + 1 < cells; ++i) {
            const double due = weights[i] * scale + even;
            rounded_up += due;
            const int end_slot = min(static_cast<int>(rounded_up), slots - 1);
            if (due >= 1 && cell < i && end_slot > slot + 1) lay(i, slot + 1);
            if (end_slot > slot) lay(i + 1, end_slot);
        }
        lay(cells, slots);
        knots[slots] = cells << shift;
        return static_cast<float>(total / cells);
    }

private:
    /// In range, also for NaN.
    LUCIDA_KERNEL static int index_of(float share, int count) {
        return min(static_cast<int>(clamp(share, 0.0F, 1.0F) * static_cast<float>(count)), count - 1);
    }

    int shift = 0;
};

class GridSampler {
public:
    struct Point {
        Vec2 uv;
        float density = 0;
    };

    GridSampler() = default;

    /// `fill_row(row, std::span<float>)` gives a row's weights, which must be finite and not negative.
    template <class FillRow>
    GridSampler(Setup& setup, int columns, int rows, FillRow fill_row) : across(columns, 256), down(rows, 4096) {
        const std::size_t knots_in_row = across.slots + 1;
        const std::span cells = setup.allocate<float>(static_cast<std::size_t>(columns) * rows);
        const std::span x_knots = setup.allocate<int>(knots_in_row * rows);
        const std::span y_knots = setup.allocate<int>(down.slots + 1);
        const auto row_of = [&](int y) { return cells.subspan(static_cast<std::size_t>(y) * columns, columns); };
        std::vector<float> totals(rows);
        for (int y = 0; y < rows; ++y) {
            fill_row(y, row_of(y));
            totals[y] = across.cut(row_of(y), x_knots.subspan(y * knots_in_row, knots_in_row));
        }
        down.cut(totals, y_knots);
        for (int y = 0; y < rows; ++y) {
            for (float& cell : row_of(y)) cell *= totals[y];
        }
        densities = cells.data();
        column_knots = x_knots.data();
        row_knots = y_knots.data();
    }

    LUCIDA_KERNEL Point sample(Vec2 random) const {
        const SlottedAxis::Place y = down.sample(row_knots, 0, random.y);
        const SlottedAxis::Place x = across.sample(column_knots, y.cell * (across.slots + 1), random.x);
        return {{x.share, y.share}, x.density * y.density};
    }

    LUCIDA_KERNEL float density(Vec2 uv) const {
        return densities[down.cell_at(uv.y) * across.cells + across.cell_at(uv.x)];
    }

private:
    SlottedAxis across;
    SlottedAxis down;
    const float* densities = nullptr;
    const int* column_knots = nullptr;
    const int* row_knots = nullptr;
};

}  // namespace lucida
