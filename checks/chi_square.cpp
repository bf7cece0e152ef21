#include "chi_square.h"

#include <cmath>

namespace lucida::checks {
namespace {

// Cells are equal steps of the two polar angles. The horizon, where densities jump, is a border between cells.
constexpr int rows = 16;
constexpr int columns = 24;

int cell_of(Vec3 w) {
    return clamp(static_cast<int>(acos(w.z) * inv_pi * rows), 0, rows - 1) * columns +
           clamp(static_cast<int>(azimuth_share(w.x, w.y) * columns), 0, columns - 1);
}

/// `within` runs over the unit square.
Vec3 direction_in(int cell, Vec2 within) {
    const int row = cell / columns;
    const SinCos polar = sincos((static_cast<float>(row) + within.y) * (pi / rows));
    const SinCos turn = sincos((static_cast<float>(cell % columns) + within.x) * (2 * pi / columns));
    return {polar.sin * turn.cos, polar.sin * turn.sin, polar.cos};
}

/// The density's integral over a cell, from a Fibonacci lattice, which no edge of a lobe lines up with.
double probability_of(int cell, const Density& density, int points) {
    const std::vector<Vec3> directions = several(points, [&](int i) {
        const float across = unit_float(static_cast<uint32_t>(i) * 0x9e3779b9U + 0x4f1bbcdcU);
        return direction_in(cell, {across, (static_cast<float>(i) + 0.5F) / static_cast<float>(points)});
    });
    const std::vector<float> values = density(directions);
    double sum = 0;
    for (int i = 0; i < points; ++i) sum += values[i] * sqrt(square(directions[i].x) + square(directions[i].y));
    return sum / points * (pi / rows) * (2 * pi / columns);
}

struct Count {
    double observed = 0;
    double expected = 0;

    /// Allows half a percent for the integration, and a little for counts too small to be normally distributed.
    double surprise() const {
        return (observed - expected) * (observed - expected) / (expected + 2 + 2.5e-5 * expected * expected);
    }
};

/// Integrates more finely only where the counts differ: that finds a narrow lobe, and cannot mend a wrong density.
Count count_in(int cell, int observed, int draws, const Density& density) {
    Count count{static_cast<double>(observed), draws * probability_of(cell, density, 34)};
    for (const int points : {610, 10946, 196418}) {
        if (count.surprise() < 4) break;
        const double coarser = std::exchange(count.expected, draws * probability_of(cell, density, points));
        if (points > 610 && std::abs(count.expected - coarser) < 0.003 * coarser) break;
    }
    return count;
}

}  // namespace

double chi_square_limit(int degrees_of_freedom) {
    // The cube root of the statistic is nearly normal (Wilson and Hilferty 1931).
    const double variance = 2.0 / (9 * degrees_of_freedom);
    return degrees_of_freedom * std::pow(1 - variance + 4.75 * std::sqrt(variance), 3);
}

void require_density(const std::vector<Vec3>& directions, int draws, const Density& density,
                     const std::string& situation) {
    std::vector<int> observed(rows * columns);
    for (const Vec3 w : directions) ++observed[cell_of(w)];

    double statistic = 0;
    int used = 0;
    Count total;
    Count worst;
    int worst_cell = 0;
    for (int cell = 0; cell < rows * columns && statistic < 10 * chi_square_limit(rows * columns); ++cell) {
        const Count count = count_in(cell, observed[cell], draws, density);
        total = {total.observed + count.observed, total.expected + count.expected};
        statistic += count.surprise();
        used += count.expected > 0.5 || count.observed > 0 ? 1 : 0;
        if (!(count.surprise() <= worst.surprise())) {
            worst = count;
            worst_cell = cell;
        }
    }
    if (!(statistic < chi_square_limit(max(used, 1)))) {
        throw Fault("{}, {} of {} samples went near {}, where the pdf promises {:.0f}", situation, worst.observed,
                    draws, text(direction_in(worst_cell, {0.5F, 0.5F})), worst.expected);
    }
    if (total.surprise() > chi_square_limit(1)) {
        throw Fault("{}, {} of {} samples gave a direction, but the pdf adds up to {:.3f}", situation, total.observed,
                    draws, total.expected / draws);
    }
}

}  // namespace lucida::checks
