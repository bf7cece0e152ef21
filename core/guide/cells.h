/// Divides the scene's surfaces into cells that paths visit about equally often.
#pragma once

#include <lucida/render/path_types.h>

#include <array>
#include <vector>

namespace lucida {

/// Cubes over a box, once for each of the six ways that a normal can face. The outermost reach on without end.
struct VoxelGrid {
    Vec3 low{};
    float per_length = 0;
    int nx = 1;
    int ny = 1;
    int nz = 1;

    /// The normal's axis counts slowest, so that a wall's voxels share cache lines.
    LUCIDA_KERNEL int index(int facing, int x, int y, int z) const {
        const int across_x = (x * ny + y) * nz + z;
        const int across_y = (y * nz + z) * nx + x;
        const int across_z = (z * ny + y) * nx + x;
        return facing * (nx * ny * nz) + (facing < 2 ? across_x : facing < 4 ? across_z : across_y);
    }

    LUCIDA_KERNEL int voxel_of(const Receiver& at) const {
        const auto step = [](float x, int steps)
                              LUCIDA_LAMBDA { return static_cast<int>(clamp(x, 0.0F, static_cast<float>(steps - 1))); };
        const auto backward = [](float x) LUCIDA_LAMBDA { return static_cast<int>(bits_of(x) >> 31U); };
        const Vec3 p = (at.position - low) * per_length;
        const Vec3 n = at.normal;
        const int flat = abs(n.x) > abs(n.z) ? backward(n.x) : 2 + backward(n.z);
        const int facing = abs(n.y) > max(abs(n.x), abs(n.z)) ? 4 + backward(n.y) : flat;
        return index(facing, step(p.x, nx), step(p.y, ny), step(p.z, nz));
    }
};

class Cells {
public:
    /// `visits` must not be empty.
    explicit Cells(std::span<const Receiver> visits);

    int cell_of(const Receiver& at) const { return cell_at[grid.voxel_of(at)]; }

    VoxelGrid grid;
    std::vector<uint16_t> cell_at;  ///< By voxel.
    int count = 0;

private:
    using Corner = std::array<int, 3>;

    void divide(std::span<const int> tally, int most, int facing, Corner low, Corner end);
};

}  // namespace lucida
