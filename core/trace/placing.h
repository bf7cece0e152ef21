/// Carries what a plugin says of its surface into the world.
#pragma once

#include "trace/shuffle.h"
#include "trace/world.h"

namespace lucida {

/// Pieces of one group, one in each lane, with the rows and transforms that a call to their plugin needs.
struct PlacedPieces {
    int count = 0;
    const Primitive* primitive = nullptr;
    Columns parameters{};
    Lanes<Affine> to_world{};
    Lanes<Finish> finishes{};
};

/// Calls `visit` for each group of pieces among the lanes; triangles and misses are passed over.
void for_each_piece_group(const World& world, Scratch& scratch, int count, Lanes<uint32_t> instances,
                          Lanes<uint32_t> primitives, Lanes<float> times,
                          const std::function<void(LaneList, const PlacedPieces&)>& visit);

/// How far rounding in `map` and its inverse may move a point, beyond the rounding of its own coordinates.
LUCIDA_KERNEL float mapping_error(const Affine& map, Vec3 local) {
    const Vec3 spread = abs(map.x) * abs(local.x) + abs(map.y) * abs(local.y) + abs(map.z) * abs(local.z);
    return 12 * rounding_error * max_component(spread);
}

struct WorldPoint {
    SurfacePoint point;
    float stretch = 1;  ///< The factor by which areas have grown there.
};

LUCIDA_KERNEL WorldPoint to_world(const Affine& map, const SurfacePoint& local, float side) {
    const Vec3 scaled = map.normal(local.normal);
    const float stretch = length(scaled);
    const Vec3 normal = scaled * (side / stretch);
    const Vec3 position = map.point(local.position);
    const float error = local.error * abs(map.determinant()) / stretch + mapping_error(map, local.position) +
                        3 * rounding_error * dot(abs(normal), abs(position));
    return {{position, error, normal, local.uv, map.vector(local.dpdu), map.vector(local.dpdv)}, stretch};
}

/// Bounds the rounding of a point on a triangle, and of the plane test for a ray that leaves it.
LUCIDA_KERNEL float triangle_error(Vec3 position, Vec3 normal, Vec3 edge1, Vec3 edge2) {
    return rounding_error * dot(abs(normal), abs(position) * 4 + (abs(edge1) + abs(edge2)) * 8) + 1e-18F;
}

/// The weights of the second and third corner where a ray meets a triangle's plane, kept within the triangle.
LUCIDA_KERNEL Vec2 barycentric_of(Vec3 corner, Vec3 edge1, Vec3 edge2, Vec3 origin, Vec3 direction) {
    const Vec3 moment = cross(origin - corner, direction);
    const float scale = -1 / dot(cross(edge1, edge2), direction);
    const float second = clamp(dot(moment, edge2) * scale, 0.0F, 1.0F);
    return {second, clamp(-dot(moment, edge1) * scale, 0.0F, 1 - second)};
}

/// The unit normal of two edges, whatever the scene's scale.
LUCIDA_KERNEL Vec3 unit_normal(Vec3 edge1, Vec3 edge2) {
    const Vec3 n = cross(edge1, edge2);
    return normalize(n / max_component(abs(n)));
}

}  // namespace lucida
