#include "steps/steps.h"

namespace lucida {

Shading first_sight(Wave& wave, int count, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits) {
    const auto surfaces = wave.lanes<Surface>(count);
    const auto random = wave.lanes<float>(count);
    wave.surfaces(count, rays, hits, surfaces);
    // The golden ratio spreads a pixel's samples evenly over the parts of a blend.
    for_each(count,
             [=] LUCIDA_GPU(Lane i) { random.set(i, unit_float(samples[i].pixel + samples[i].index * 0x9e3779b9U)); });
    return wave.shade(count, rays[&Ray::direction], surfaces, random);
}

Lanes<Color> output_values(Wave& wave, const Shading& sight, Output output) {
    const auto values = wave.lanes<Color>(sight.count);
    const auto looks = wave.lanes<Appearance>(sight.count);
    const auto surfaces = sight.surfaces;
    if (output == Output::albedo) sight.appearance(looks);
    const auto turned =
        output == Output::normal ? sight.points[&ShadingPoint::frame][&Frame::z] : surfaces[&Surface::normal];
    for_each(sight.count, [=, albedo = Flag(output == Output::albedo)] LUCIDA_GPU(Lane i) {
        // With its bumps, but on the side where the shape has it, which a two-sided material changes.
        const Vec3 normal = turned[i] * sign(dot(turned[i], surfaces[i].shading_normal));
        const Color reflected = looks[i].albedo;
        const Color value{albedo ? reflected.r : normal.x, albedo ? reflected.g : normal.y,
                          albedo ? reflected.b : normal.z};
        const bool counts = surfaces[i].primitive != no_index && is_finite(value);
        values.set(i, {counts ? value.r : 0, counts ? value.g : 0, counts ? value.b : 0});
    });
    return values;
}

}  // namespace lucida
