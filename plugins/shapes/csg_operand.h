/// One of the solids that `csg` combines, seen in csg's own space.
#pragma once

#include <lucida/primitive.h>

#include <algorithm>
#include <map>
#include <memory>

namespace lucida {

/// Lanes on the heap.
template <class T>
class LaneVector {
public:
    explicit LaneVector(std::size_t count) : blocks(blocks_for(static_cast<int>(count)) + 1) {}
    Lanes<T> lanes() { return blocks.front().lanes(); }

private:
    std::vector<Block<T>> blocks;
};

/// Makes a small closed mesh, such as a cube, answer like an exact solid, by testing every triangle.
class MeshSolid final : public Primitive {
public:
    static constexpr std::size_t triangle_limit = 4096;

    explicit MeshSolid(const Mesh& closed) : source(closed) {
        pieces.resize(1);
        for (const Vertex& vertex : source.vertices) pieces[0].add(vertex.position);
    }

    /// Whether each edge is run through as often one way as the other.
    static bool is_closed(const Mesh& mesh) {
        std::map<std::array<float, 6>, int> balance;
        for (const Triangle& triangle : mesh.triangles) {
            for (int i = 0; i < 3; ++i) {
                const Vec3 a = mesh.vertices[triangle[i]].position;
                const Vec3 b = mesh.vertices[triangle[(i + 1) % 3]].position;
                ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
                --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
            }
        }
        return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
    }

    void intersect(const Batch<Segment, Intersection>& batch) const override {
        for_each(batch.count, [batch](Lane i) { batch.out.set(i, {}); });
        for (uint32_t index = 0; index < source.triangles.size(); ++index) {
            for_each(batch.count, [batch, face = face_of(index), index](Lane i) {
                const Segment ray = batch.in[i];
                const float t = dot(face.corner - ray.origin, face.normal) / dot(ray.direction, face.normal);
                const Vec2 w = face.weights(ray.origin - face.corner + ray.direction * t);
                // The faces overlap a little, so no ray slips between them; csg doesn't mind meeting a wall twice.
                const float inside = min(min(w.x, w.y), 1 - w.x - w.y) + 1e-5F;
                const Intersection best = batch.out[i];
                const bool nearer = min(inside, min(min(best.t, ray.t_max) - t, t - ray.t_min)) > 0;
                batch.out.set(i, {nearer ? t : best.t, nearer ? index : best.part});
            });
        }
    }

    void surface(const Batch<SurfaceQuery, SurfacePoint>& batch) const override {
        for (int i = 0; i < batch.count; ++i) {
            const auto [ray, hit] = batch.in[i];
            const Face face = face_of(hit.part);
            const Vec2 w = face.weights(ray.origin - face.corner + ray.direction * hit.t);
            const auto uv = [&](int corner) { return source.vertices[source.triangles[hit.part][corner]].uv; };
            const Vec3 extent = abs(face.corner) + abs(face.first) + abs(face.second);
            batch.out.set(i, {.position = face.corner + face.first * w.x + face.second * w.y,
                              .error = 16 * rounding_error * max_component(extent),
                              .normal = face.normal,
                              .uv = source.has_uvs ? uv(0) * (1 - w.x - w.y) + uv(1) * w.x + uv(2) * w.y : w});
        }
    }

private:
    struct Face {
        Vec3 corner, first, second, normal;

        LUCIDA_KERNEL Vec2 weights(Vec3 offset) const {
            return Vec2{dot(offset, cross(second, normal)), dot(offset, cross(normal, first))} *
                   (1 / dot(normal, cross(first, second)));
        }
    };

    Face face_of(uint32_t index) const {
        const auto at = [&](int corner) { return source.vertices[source.triangles[index][corner]].position; };
        return {at(0), at(1) - at(0), at(2) - at(0), normalize(cross(at(1) - at(0), at(2) - at(0)))};
    }

    const Mesh& source;
};

class Operand {
public:
    /// `inverted` swaps inside and outside.
    Operand(const Shape& shape, bool inverted, const Setup& setup)
        : is_inverted(inverted != shape.flip_normals), primitive(shape.primitive), to_world(shape.to_world) {
        const Mesh& mesh = primitive->mesh;
        if (mesh.triangles.size() > MeshSolid::triangle_limit) {
            setup.fail("shapes", "a mesh in csg is over the limit of " + std::to_string(MeshSolid::triangle_limit) +
                                     " triangles");
        }
        if (!mesh.triangles.empty() && MeshSolid::is_closed(mesh)) {
            from_mesh = std::make_unique<MeshSolid>(mesh);
            primitive = from_mesh.get();
        } else if (!primitive->is_solid || primitive->pieces.size() != 1) {
            setup.fail("shapes", "csg takes only closed solids; for a closed cylinder, use a cone with equal radii");
        }
        for (int word = 0; word < primitive->row_words; ++word)
            row.insert(row.end(), block_size, primitive->rows[word]);
    }

    bool is_endless() const { return !primitive->pieces[0].finite(); }
    Bounds bounds() const {
        return is_endless() || is_inverted ? Bounds::everything() : to_world.bounds(primitive->pieces[0]);
    }

    void intersect(int count, Lanes<SurfaceQuery> queries) const {
        LaneVector<Segment> rays(count);
        for_each(count,
                 [queries, map = to_world, local = rays.lanes()](Lane i) { local.set(i, into(map, queries[i].ray)); });
        primitive->intersect({count, rays.lanes(), queries[&SurfaceQuery::hit], parameters()});
    }

    /// Every query must be a hit.
    void surface(int count, Lanes<SurfaceQuery> queries, Lanes<SurfacePoint> points) const {
        LaneVector<SurfaceQuery> local(count);
        for_each(count, [queries, map = to_world, out = local.lanes()](Lane i) {
            out.set(i, {into(map, queries[i].ray), queries[i].hit});
        });
        primitive->surface({count, local.lanes(), points, parameters()});
        for_each(count, [points, map = to_world, side = is_inverted ? -1.0F : 1.0F](Lane i) {
            const SurfacePoint p = points[i];
            const Vec3 normal = map.normal(p.normal);
            const float extent = max_component(abs(map.origin) + abs(map.x * p.position.x) + abs(map.y * p.position.y) +
                                               abs(map.z * p.position.z));
            points.set(i, {.position = map.point(p.position),
                           .error = p.error * abs(map.determinant()) / length(normal) + 16 * rounding_error * extent,
                           .normal = normalize(normal) * side,
                           .uv = p.uv,
                           .dpdu = map.vector(p.dpdu),
                           .dpdv = map.vector(p.dpdv)});
        });
    }

    const bool is_inverted;

private:
    LUCIDA_KERNEL static Segment into(const Affine& map, const Segment& ray) {
        return {map.inverse_point(ray.origin), ray.t_min, map.inverse_vector(ray.direction), ray.t_max};
    }

    /// With a stride of zero, one block of the primitive's row serves all blocks. Primitives only read it.
    Columns parameters() const { return {const_cast<Word*>(row.data()), 0, primitive->row_words}; }

    const Primitive* primitive;
    Affine to_world;
    std::unique_ptr<MeshSolid> from_mesh;
    std::vector<Word> row;
};

}  // namespace lucida
