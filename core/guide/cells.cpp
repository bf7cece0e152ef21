#include "guide/cells.h"

#include <algorithm>

namespace lucida {
namespace {

constexpr float voxels_a_side = 48;
/// A cell with more visits is halved. Finer cells would be learned from too few paths.
constexpr int most_visits = 750;

/// Leaves out the farthest hundredth each way, such as an endless floor's.
VoxelGrid grid_over(std::span<const Receiver> visits) {
    const auto quantile = [&](std::size_t percent) {
        const auto along = [&](int axis) {
            std::vector<float> some;
            for (std::size_t i = 0; i < visits.size(); i += 31) some.push_back(visits[i].position[axis]);
            const auto nth = some.begin() + static_cast<std::ptrdiff_t>(some.size() * percent / 100);
            std::ranges::nth_element(some, nth);
            return *nth;
        };
        return Vec3{along(0), along(1), along(2)};
    };
    const Vec3 low = quantile(1);
    const Vec3 size = quantile(99) - low;
    const float per_length = voxels_a_side / max(max_component(size), 1e-20F);
    const auto steps = [&](float length) {
        return static_cast<int>(clamp(length * per_length, 0.0F, voxels_a_side)) + 1;
    };
    return {low, per_length, steps(size.x), steps(size.y), steps(size.z)};
}

}  // namespace

Cells::Cells(std::span<const Receiver> visits) : grid(grid_over(visits)), cell_at(grid.index(6, 0, 0, 0)) {
    std::vector<int> tally(cell_at.size());
    for (const Receiver& visit : visits) ++tally[grid.voxel_of(visit)];
    // Few enough cells that their tables stay in the cache.
    const int most = max(most_visits, static_cast<int>(visits.size() / 400));
    for (int facing = 0; facing < 6; ++facing) divide(tally, most, facing, {}, {grid.nx, grid.ny, grid.nz});
}

/// Cuts through the mean of the visits, across the axis along which they spread most.
void Cells::divide(std::span<const int> tally, int most, int facing, Corner low, Corner end) {
    const auto each_voxel = [&](const auto& visit) {
        for (int z = low[2]; z < end[2]; ++z) {
            for (int y = low[1]; y < end[1]; ++y) {
                for (int x = low[0]; x < end[0]; ++x) visit(grid.index(facing, x, y, z), Corner{x, y, z});
            }
        }
    };
    int64_t visits = 0;
    std::array<int64_t, 3> sums{};
    std::array<int64_t, 3> squares{};
    each_voxel([&](int voxel, const Corner& place) {
        visits += tally[voxel];
        for (int axis = 0; axis < 3; ++axis) {
            sums[axis] += int64_t{tally[voxel]} * place[axis];
            squares[axis] += int64_t{tally[voxel]} * place[axis] * place[axis];
        }
    });
    const auto spread = [&](int axis) { return squares[axis] * visits - sums[axis] * sums[axis]; };
    const int widest = std::ranges::max({0, 1, 2}, {}, spread);
    if (visits <= most || spread(widest) == 0) {
        each_voxel([&](int voxel, const Corner& /*place*/) { cell_at[voxel] = static_cast<uint16_t>(count); });
        ++count;
        return;
    }
    Corner first_end = end;
    Corner second_low = low;
    first_end[widest] = second_low[widest] = static_cast<int>(sums[widest] / visits) + 1;
    divide(tally, most, facing, low, first_end);
    divide(tally, most, facing, second_low, end);
}

}  // namespace lucida
