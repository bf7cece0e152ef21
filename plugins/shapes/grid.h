#pragma once

#include <lucida/mesh.h>

namespace lucida {

inline constexpr int grid_cell_limit = 4096;

/// Rows of vertices whose uv covers the unit square. The triangles face the way of dp/du x dp/dv.
inline Mesh grid_mesh(int cells_across, int cells_up) {
    Mesh mesh{.has_uvs = true};
    const auto stride = static_cast<uint32_t>(cells_across + 1);
    mesh.vertices.reserve(std::size_t{stride} * (cells_up + 1));
    mesh.triangles.reserve(std::size_t{2} * cells_across * cells_up);
    for (int row = 0; row <= cells_up; ++row) {
        for (int column = 0; column <= cells_across; ++column) {
            const auto here = static_cast<uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back({.uv = {static_cast<float>(column) / static_cast<float>(cells_across),
                                            static_cast<float>(row) / static_cast<float>(cells_up)}});
            if (row == cells_up || column == cells_across) continue;
            mesh.triangles.push_back({here, here + 1, here + stride + 1});
            mesh.triangles.push_back({here, here + stride + 1, here + stride});
        }
    }
    return mesh;
}

}  // namespace lucida
