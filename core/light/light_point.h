/// The steps of sampling a light, or of meeting one, for one lane.
#pragma once

#include <lucida/light.h>

#include "light/triangle_light.h"

namespace lucida {

/// A point on a light, as a receiver sees it.
struct LightPoint {
    LightSample sample{};  ///< Its pdf is zero if there is none.
    Vec3 target{};         ///< Clear of the light's own surface.
    Vec2 barycentric{};
};

/// A number in [start, start + share), stretched to [0, 1).
LUCIDA_KERNEL float stretched(float u, float start, float share) { return clamp((u - start) / share, 0.0F, below_one); }

/// One number both picks the light and, stretched, places the sample, so that the samples stay stratified across
/// lights. `choice` makes up for the bits that picking uses.
LUCIDA_KERNEL Vec2 leftover(Random random, LightPick pick) {
    return {fract(pick.random + random.choice * min(rounding_error / pick.probability, 1.0F)), random.direction.y};
}

LUCIDA_KERNEL Emitter moved(const Affine& pose, Emitter e) {
    e.corner = pose.point(e.corner);
    e.edge1 = pose.vector(e.edge1);
    e.edge2 = pose.vector(e.edge2);
    e.front *= sign(pose.determinant());
    return e;
}

LUCIDA_KERNEL LightPoint seen_from(Vec3 from, Vec3 position, Vec3 normal, float error, Vec2 uv) {
    LightSample sample = toward_point(from, position);
    sample.uv = uv;
    sample.cosine = -dot(normal, sample.direction);
    // The shadow ray's own direction is rounded, which counts for more the longer it is.
    return {sample, position + normal * (error + 8 * rounding_error * sample.distance)};
}

/// `direction` is the light's, for the query's numbers.
LUCIDA_KERNEL LightPoint point_on_triangle(const Emitter& e, const LightQuery& query, const TriangleLight& light,
                                           Vec3 direction) {
    const Vec2 aimed = barycentric_of(e.corner, e.edge1, e.edge2, query.from, direction);
    const Vec2 w = light.looks_large() ? aimed : uniform_triangle(query.random);
    const SurfacePoint p = point_on(e, w);
    LightPoint point = seen_from(query.from, p.position, p.normal, p.error, p.uv);
    point.sample.pdf = light.pdf(point.sample.distance);
    point.barycentric = w;
    return point;
}

LUCIDA_KERNEL LightPoint point_on_piece(const Affine& map, float side, const AreaSample& local, Vec3 from) {
    const auto [p, stretch] = to_world(map, local.point, side);
    LightPoint point = seen_from(from, p.position, p.normal, p.error, p.uv);
    const float pdf = local.pdf / stretch * square(point.sample.distance) / point.sample.cosine;
    point.sample.pdf = point.sample.cosine > 0 ? pdf : 0;
    return point;
}

/// For a light outside any shape.
LUCIDA_KERNEL LightPoint free_point(const LightSample& sample, Vec3 from) {
    return {sample, from + sample.direction * min(sample.distance, 1e30F)};
}

/// Where the light's textures are evaluated.
LUCIDA_KERNEL Surface place_of(const LightPoint& point, const Emitter& e) {
    return {.position = point.target,
            .uv = point.sample.uv,
            .barycentric = point.barycentric,
            .primitive = e.primitive,
            .instance = e.instance};
}

LUCIDA_KERNEL Illumination illumination_of(const LightPoint& point, LightPick pick, EmitterKind kind, Color radiance) {
    const LightSample sample = point.sample;
    const float pdf = sample.pdf * pick.probability;
    const bool can_be_hit = kind != EmitterKind::point && kind != EmitterKind::directional;
    const Illumination found{
        radiance / pdf, can_be_hit ? pdf : infinity, sample.direction, sample.distance, point.target, pick.emitter};
    return pdf > 0 && pdf < infinity && sample.distance > 0 ? found : Illumination{.direction = {0, 0, 1}};
}

/// Turns a density over a piece's own area into one over solid angle.
LUCIDA_KERNEL float piece_density(const Affine& map, float local, Vec3 from, const Surface& at) {
    const Vec3 n = at.normal;
    const float shrink = length(Vec3{dot(map.x, n), dot(map.y, n), dot(map.z, n)}) / abs(map.determinant());
    const Vec3 offset = from - at.position;
    return local * shrink * length_squared(offset) * length(offset) / abs(dot(n, offset));
}

LUCIDA_KERNEL LightSample sample_met(const Ray& ray, const Surface& at, float density) {
    return {ray.direction, length(at.position - ray.origin), density, at.uv, -dot(at.normal, ray.direction)};
}

LUCIDA_KERNEL Emission emission_of(const LightSample& met, float probability, Color radiance) {
    const Emission found{radiance, clamp(met.pdf * probability, 0.0F, 1e30F)};
    return met.cosine > 0 ? found : Emission{};
}

}  // namespace lucida
