/// The Surface at one hit.
#pragma once

#include "trace/placing.h"

namespace lucida {

/// The cosine of 30 degrees. A normal further than this from its face was smoothed over a crease, and implies no curve.
inline constexpr float widest_curve = 0.866F;

struct TriangleHit {
    Vertex a;
    Vertex b;
    Vertex c;
    Finish finish;
    float slack = 0;  ///< What an instance's transform adds to the error.
};

LUCIDA_KERNEL Surface triangle_surface(const TriangleHit& t, const Ray& ray, const Hit& hit) {
    const Vec3 edge1 = t.b.position - t.a.position;
    const Vec3 edge2 = t.c.position - t.a.position;
    // Starting from near the hit keeps the weights exact for a distant camera.
    const Vec2 w = barycentric_of(t.a.position, edge1, edge2, ray.origin + ray.direction * hit.t, ray.direction);
    const Vec3 position = t.a.position + (edge1 * w.x + edge2 * w.y);

    const Vec3 flat = unit_normal(edge1, edge2);
    const float front = t.finish.smooth ? sign(dot(flat, t.a.normal + t.b.normal + t.c.normal)) : t.finish.winding;
    const Vec3 normal = flat * (front * t.finish.side);
    const Vec3 blended = t.a.normal * (1 - w.x - w.y) + t.b.normal * w.x + t.c.normal * w.y;
    const float size = length_squared(blended);
    const Vec3 shading_normal = select(size * static_cast<float>(t.finish.smooth.value) > 1e-12F,
                                       blended * (t.finish.side / sqrt(size)), normal);

    // The mean height of the corners' tangent planes over the point.
    const auto height = [&](const Vertex& v) LUCIDA_LAMBDA { return dot(v.position - position, v.normal); };
    const float bulge = (height(t.a) * (1 - w.x - w.y) + height(t.b) * w.x + height(t.c) * w.y) * t.finish.side;

    const float agreement =
        min(abs(dot(flat, t.a.normal)), min(abs(dot(flat, t.b.normal)), abs(dot(flat, t.c.normal))));

    const Vec2 du = t.b.uv - t.a.uv;
    const Vec2 dv = t.c.uv - t.a.uv;
    const float area = du.x * dv.y - du.y * dv.x;
    const bool mapped = abs(area) * static_cast<float>(t.finish.has_uvs.value) > 1e-20F;
    const Frame any = Frame::about(normal);
    return {position,
            triangle_error(position, normal, edge1, edge2) + t.slack,
            normal,
            shading_normal,
            select(mapped, (edge1 * dv.y - edge2 * du.y) / area, any.x),
            select(mapped, (edge2 * du.x - edge1 * dv.x) / area, any.y),
            select(t.finish.has_uvs, t.a.uv + du * w.x + dv * w.y, w),
            w,
            hit.primitive,
            hit.instance,
            t.finish.material,
            t.finish.light,
            t.finish.interior,
            t.finish.exterior,
            t.finish.smooth && agreement > widest_curve ? bulge : 0};
}

LUCIDA_KERNEL TriangleHit moved(const Affine& map, TriangleHit t) {
    const Vec3 reach = max(abs(t.a.position), max(abs(t.b.position), abs(t.c.position)));
    const auto move = [&](const Vertex& v) LUCIDA_LAMBDA {
        const Vec3 normal = map.normal(v.normal);
        return Vertex{map.point(v.position), normal / max(length(normal), 1e-30F), v.uv};
    };
    t = {move(t.a), move(t.b), move(t.c), t.finish, mapping_error(map, reach)};
    t.finish.winding *= sign(map.determinant());
    return t;
}

LUCIDA_KERNEL SurfaceQuery piece_query(const Affine& map, const Ray& ray, const Hit& hit) {
    return {{map.inverse_point(ray.origin), 0, map.inverse_vector(ray.direction), infinity}, {hit.t, hit.part}};
}

LUCIDA_KERNEL Surface piece_surface(const Affine& map, const Finish& finish, const SurfacePoint& local,
                                    const Hit& hit) {
    const SurfacePoint p = to_world(map, local, finish.side).point;
    return {p.position, p.error,       p.normal,     p.normal,        p.dpdu,       p.dpdv,          p.uv,
            {},         hit.primitive, hit.instance, finish.material, finish.light, finish.interior, finish.exterior};
}

}  // namespace lucida
