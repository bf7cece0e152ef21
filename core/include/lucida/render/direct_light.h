/// Steps that most integrators share.
#pragma once

#include <lucida/render/wave.h>

namespace lucida {

/// The points of a Shading, asking for light.
inline Lanes<Receiver> receivers_of(Wave& wave, const Shading& shading, Lanes<float> times) {
    const auto receivers = wave.lanes<Receiver>(shading.count);
    for_each(shading.count, [=, points = shading.points, surfaces = shading.surfaces] LUCIDA_GPU(Lane i) {
        receivers.set(i, {surfaces[i].position, points[i].lit_side(), times[i]});
    });
    return receivers;
}

/// What is left of a shadow ray beyond a surface. The step off the surface does not carry its end into the light.
LUCIDA_KERNEL Ray onward(const Surface& surface, const Ray& ray) {
    const Vec3 origin = surface.leaving(ray.direction);
    const Vec3 rest = ray.origin + ray.direction * ray.t_max - origin;
    const bool ends = ray.t_max < infinity;
    return {origin, ends ? dot(rest, ray.direction) * (1 - 256 * rounding_error) : infinity,
            ends ? normalize(rest) : ray.direction, ray.time};
}

/// The light of one sample of the lights for each point, with the shadow ray that it still has to pass.
struct DirectLight {
    Lanes<Color> light{};
    Lanes<Ray> rays{};
};

/// Scatters each Illumination toward the viewer, times `weights`. `bounce_samples` says how many samples of the
/// material compete with this one for the same light; zero gives it all the weight.
inline DirectLight scatter_light(Wave& wave, const Shading& shading, Lanes<Illumination> arriving, Lanes<Color> weights,
                                 Lanes<float> times, float bounce_samples = 1) {
    const DirectLight direct{wave.lanes<Color>(shading.count), wave.lanes<Ray>(shading.count)};
    const Wave::Scope scope(wave);
    const auto scattered = wave.lanes<Scattering>(shading.count);
    shading.evaluate(arriving[&Illumination::direction], scattered);
    for_each(shading.count, [=, surfaces = shading.surfaces] LUCIDA_GPU(Lane i) {
        const Illumination from = arriving[i];
        const Color light = weights[i] * from.weight * scattered[i].value *
                            power_heuristic(from.pdf, scattered[i].pdf * bounce_samples);
        const Ray ray = from.shadow_ray(surfaces[i].scattering(from.direction), times[i]);
        direct.light.set(i, from.pdf > 0 && !is_black(weights[i]) ? light : Color(0));
        direct.rays.set(i, ray);
    });
    return direct;
}

}  // namespace lucida
