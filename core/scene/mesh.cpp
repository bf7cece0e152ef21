#include <lucida/math/functions.h>
#include <lucida/mesh.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace lucida {
namespace {

/// Scales before it squares, so that neither tiny nor huge vectors leave the range of floats. Zero without a direction.
Vec3 direction_of(Vec3 v) {
    const float size = max_component(abs(v));
    return size > 1e-37F && is_finite(v) ? normalize(v / size) : Vec3{};
}

/// In double precision, where the products are exact and a collapsed triangle gives exactly zero.
Vec3 normal_of(const Mesh& mesh, const Triangle& triangle) {
    const Vec3 corner = mesh.vertices[triangle[0]].position;
    const Vec3 a = mesh.vertices[triangle[1]].position - corner;
    const Vec3 b = mesh.vertices[triangle[2]].position - corner;
    const double x = double{a.y} * b.z - double{a.z} * b.y;
    const double y = double{a.z} * b.x - double{a.x} * b.z;
    const double z = double{a.x} * b.y - double{a.y} * b.x;
    const double size = std::sqrt(x * x + y * y + z * z);
    if (!(size > 0)) return {};
    return {static_cast<float>(x / size), static_cast<float>(y / size), static_cast<float>(z / size)};
}

void check_attributes(const Mesh& mesh) {
    for (const MeshAttribute& attribute : mesh.attributes) {
        if (attribute.values.size() == (attribute.per_face ? mesh.triangles.size() : mesh.vertices.size())) continue;
        throw std::runtime_error("the attribute \"" + attribute.name + "\" needs one value for each " +
                                 (attribute.per_face ? "triangle" : "vertex"));
    }
}

void check_corners(const Mesh& mesh, const Triangle& triangle) {
    for (const uint32_t index : triangle) {
        if (index >= mesh.vertices.size()) {
            throw std::runtime_error("a face uses vertex index " + std::to_string(index) + ", but there are only " +
                                     std::to_string(mesh.vertices.size()) + " vertices");
        }
    }
}

void drop_collapsed_triangles(Mesh& mesh) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        check_corners(mesh, mesh.triangles[i]);
        if (normal_of(mesh, mesh.triangles[i]) == Vec3{}) continue;
        for (MeshAttribute& attribute : mesh.attributes) {
            if (attribute.per_face) attribute.values[kept] = attribute.values[i];
        }
        mesh.triangles[kept++] = mesh.triangles[i];
    }
    mesh.triangles.resize(kept);
    for (MeshAttribute& attribute : mesh.attributes) {
        if (attribute.per_face) attribute.values.resize(kept);
    }
}

/// Weights each face by its angle at the vertex (Thurmer and Wuthrich 1998).
void compute_missing_normals(Mesh& mesh) {
    const auto lacks_normal = [&](uint32_t index) { return mesh.vertices[index].normal == Vec3{}; };
    std::vector<Vec3> sums(mesh.vertices.size());
    for (const Triangle& triangle : mesh.triangles) {
        if (std::ranges::none_of(triangle, lacks_normal)) continue;
        const Vec3 normal = normal_of(mesh, triangle);
        std::array<Vec3, 3> edges;
        for (int i = 0; i < 3; ++i) {
            edges[i] =
                direction_of(mesh.vertices[triangle[(i + 1) % 3]].position - mesh.vertices[triangle[i]].position);
        }
        for (int i = 0; i < 3; ++i) {
            const Vec3 back = -edges[(i + 2) % 3];
            sums[triangle[i]] += normal * atan2(length(cross(edges[i], back)), dot(edges[i], back));
        }
    }
    for (uint32_t i = 0; i < sums.size(); ++i) {
        if (lacks_normal(i) && length_squared(sums[i]) > 1e-10F) mesh.vertices[i].normal = normalize(sums[i]);
    }
    // Faces that stand back to back cancel, and any one of them will do.
    for (const Triangle& triangle : mesh.triangles) {
        for (const uint32_t index : triangle) {
            if (lacks_normal(index)) mesh.vertices[index].normal = normal_of(mesh, triangle);
        }
    }
    for (Vertex& unused : mesh.vertices) {
        if (unused.normal == Vec3{}) unused.normal = {0, 0, 1};
    }
}

}  // namespace

void finish(Mesh& mesh) {
    check_attributes(mesh);
    bool lacks_normals = false;
    for (Vertex& vertex : mesh.vertices) {
        // Twice the position must be finite too, or an edge's length would not be.
        if (!is_finite(vertex.position * 2)) throw std::runtime_error("a vertex's position is not a finite number");
        if (!is_finite(vertex.uv.x + vertex.uv.y)) vertex.uv = {};
        vertex.normal = direction_of(vertex.normal);
        lacks_normals |= vertex.normal == Vec3{};
    }
    drop_collapsed_triangles(mesh);
    if (lacks_normals && !mesh.flat) compute_missing_normals(mesh);
}

}  // namespace lucida
