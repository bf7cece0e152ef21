/// The life of one sample, from its pixel to its ray and into the statistics.
#pragma once

#include <lucida/camera.h>
#include <lucida/render/path_types.h>
#include <lucida/sampler.h>

namespace lucida {

/// `seed` is `hash(the render's, 0)`.
LUCIDA_KERNEL uint32_t pixel_seed(int x, int y, uint32_t seed) {
    return hash((static_cast<uint32_t>(y) << 16U | static_cast<uint32_t>(x)) ^ seed) + seed;
}

LUCIDA_KERNEL SampleQuery query_of(const SampleId& sample) {
    return {hash(sample.pixel + sample.dimension * 0x9e3779b9U), sample.index};
}

/// `scale` is one over the film's size.
LUCIDA_KERNEL FilmPoint film_point(Vec2 corner, Random random, Vec2 scale) {
    const Vec2 place = corner + random.direction;
    return {{place.x * scale.x, place.y * scale.y}, {random.choice, random.extra}};
}

LUCIDA_KERNEL Ray in_world(const Affine& pose, const CameraRay& ray, float time) {
    const Vec3 direction = pose.vector(ray.direction);
    const float scale = length(direction);
    const Ray moved{pose.point(ray.origin + ray.direction * ray.near), (ray.far - ray.near) * scale, direction / scale,
                    time};
    return scale > 0 ? moved : Ray{.t_max = 0, .direction = {0, 0, 1}};
}

/// Takes `count` more samples into a pixel's mean and sum of squared deviations, by the pairwise update of Chan, Golub
/// and LeVeque, in which nothing cancels.
LUCIDA_KERNEL void take_moments(const Rgba* values, int count, int earlier, Color* moments) {
    Color mean;
    Color deviations;
    for (int i = 0; i < count; ++i) mean += values[i].color;
    mean = mean / static_cast<float>(count);
    for (int i = 0; i < count; ++i) deviations += (values[i].color - mean) * (values[i].color - mean);
    const float share = static_cast<float>(count) / static_cast<float>(earlier + count);
    const Color step = mean - moments[0];
    moments[0] += step * share;
    moments[1] += deviations + step * (step * (static_cast<float>(earlier) * share));
}

}  // namespace lucida
