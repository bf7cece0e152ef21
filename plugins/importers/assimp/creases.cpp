#include "creases.h"

#include <lucida/math/functions.h>

#include <algorithm>
#include <span>
#include <utility>

namespace lucida {
namespace {

/// Where more faces meet, as at the tip of a fine cone, each is compared with only this many on either side.
constexpr std::ptrdiff_t most_compared = 64;

struct Corner {
    std::array<float, 3> position;
    uint32_t vertex;
    uint32_t number;  ///< Three for each triangle.

    friend auto operator<=>(const Corner&, const Corner&) = default;
};

Vec3 unit(Vec3 v) { return normalize(v / max_component(abs(v))); }

}  // namespace

void smooth_up_to_creases(Mesh& mesh, float degrees) {
    std::vector<Vec3> face_normals;
    std::vector<Corner> corners;
    for (const Triangle& triangle : mesh.triangles) {
        const auto at = [&](int corner) { return mesh.vertices[triangle[corner]].position; };
        face_normals.push_back(unit(cross(unit(at(1) - at(0)), unit(at(2) - at(0)))));
        for (int k = 0; k < 3; ++k)
            corners.push_back({{at(k).x, at(k).y, at(k).z}, triangle[k], static_cast<uint32_t>(corners.size())});
    }
    std::ranges::sort(corners);

    const Mesh before{std::exchange(mesh.vertices, {}), {}, mesh.attributes};
    for (MeshAttribute& attribute : mesh.attributes) attribute.values.clear();
    const float least_cosine = cos(radians(degrees));
    for (auto first = corners.begin(), end = first; first != corners.end(); first = end) {
        end = std::find_if(first, corners.end(), [&](const Corner& c) { return c.position != first->position; });
        for (auto corner = first; corner != end; ++corner) {
            Vec3 sum;
            for (const Corner& other : std::span(corner - std::min(corner - first, most_compared),
                                                 corner + std::min(end - corner, most_compared))) {
                const Vec3 normal = face_normals[other.number / 3];
                if (dot(normal, face_normals[corner->number / 3]) >= least_cosine) sum += normal;
            }
            if (corner == first || corner->vertex != corner[-1].vertex || sum != mesh.vertices.back().normal) {
                mesh.vertices.emplace_back(before.vertices[corner->vertex]).normal = sum;
                for (std::size_t i = 0; i < mesh.attributes.size(); ++i)
                    mesh.attributes[i].values.push_back(before.attributes[i].values[corner->vertex]);
            }
            mesh.triangles[corner->number / 3][corner->number % 3] = static_cast<uint32_t>(mesh.vertices.size() - 1);
        }
    }
    mesh.flat = false;
    finish(mesh);
}

}  // namespace lucida
