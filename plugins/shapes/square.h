#pragma once

#include <lucida/mesh.h>

namespace lucida {

/// Adds the square that reaches from `center` by -1 to 1 times each axis, as its uv runs from 0 to 1.
inline void add_square(Mesh& mesh, Vec3 center, Vec3 u_axis, Vec3 v_axis, Vec3 normal) {
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
        mesh.vertices.push_back({center + u_axis * (2 * uv.x - 1) + v_axis * (2 * uv.y - 1), normal, uv});
    }
    const bool right_handed = dot(cross(u_axis, v_axis), normal) > 0;
    mesh.triangles.push_back({first, first + (right_handed ? 1 : 3), first + 2});
    mesh.triangles.push_back({first, first + 2, first + (right_handed ? 3 : 1)});
}

}  // namespace lucida
