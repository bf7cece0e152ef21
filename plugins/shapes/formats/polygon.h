#pragma once

#include <lucida/mesh.h>

#include <span>

namespace lucida {

/// Cutting up a concave polygon takes time in the square of its corners.
inline constexpr std::size_t concave_corner_limit = 20'000;

/// Adds the triangles that cover a polygon, convex or not, whose corners index the mesh's vertices. Fewer than three
/// corners add nothing.
void add_polygon(Mesh& mesh, std::span<const uint32_t> corners);

}  // namespace lucida
