#include <lucida/textbook.h>

namespace lucida {
namespace {

/// A whole block of copies of one value, in the wave's scratch memory.
template <class T>
Lanes<T> lanes_of(Wave& wave, const T& value = {}) {
    const Lanes<T> lanes = wave.lanes<T>(block_size);
    for_each(1, [lanes, value](Lane i) { lanes.set(i, value); });
    return lanes;
}

/// What `service` writes for one lane.
template <class Result, class Service>
Result ask(Wave& wave, Service service, const Result& start = {}) {
    const Wave::Scope scope(wave);
    const Lanes<Result> out = lanes_of(wave, start);
    service(out);
    return out[0];
}

bool same(const Ray& a, const Ray& b) {
    return a.origin == b.origin && a.direction == b.direction && a.t_max == b.t_max && a.time == b.time;
}

}  // namespace

Random Context::random() {
    return ask<Random>(wave, [&](Lanes<Random> out) {
        const Lanes<SampleId> id = lanes_of(wave, sample_id);
        wave.random(1, id, out);
        sample_id = id[0];
    });
}

Interaction Context::trace(const Ray& ray) {
    const Wave::Scope scope(wave);
    const Lanes<Ray> rays = lanes_of(wave, ray);
    const Lanes<Hit> hits = lanes_of(wave, camera_hit);
    if (!same(ray, camera_ray)) wave.trace(1, rays, hits);
    const auto surfaces = lanes_of<Surface>(wave);
    wave.surfaces(1, rays, hits, surfaces);
    const auto emission = lanes_of<Emission>(wave);
    wave.emitted(1, rays, surfaces, lanes_of(wave, Receiver{.position = ray.origin, .time = ray.time}), emission);
    return {hits[0].found(), ray, hits[0].t, surfaces[0], emission[0].radiance, random().choice};
}

Color Context::transmittance(const Ray& ray) {
    return ask<Color>(wave, [&](Lanes<Color> light) { wave.shadow(1, lanes_of(wave, ray), light); }, 1.0F);
}

Shading Context::shade(const Interaction& hit) {
    return wave.shade(1, lanes_of(wave, hit.ray.direction), lanes_of(wave, hit.surface),
                      lanes_of(wave, hit.material_choice));
}

Scattering Context::evaluate(const Interaction& hit, Vec3 wi) {
    if (!hit.found) return {};
    return ask<Scattering>(wave, [&](Lanes<Scattering> out) { shade(hit).evaluate(lanes_of(wave, wi), out); });
}

Bounce Context::sample(const Interaction& hit) {
    if (!hit.found) return {};
    return ask<Bounce>(wave, [&](Lanes<Bounce> out) { shade(hit).sample(lanes_of(wave, random()), out); });
}

SpecularRays Context::specular_rays(const Interaction& hit) {
    if (!hit.found) return {};
    return ask<SpecularRays>(wave, [&](Lanes<SpecularRays> out) { shade(hit).specular_rays(out); });
}

Appearance Context::appearance(const Interaction& hit) {
    if (!hit.found) return {};
    return ask<Appearance>(wave, [&](Lanes<Appearance> out) { shade(hit).appearance(out); });
}

Illumination Context::sample_light(const Interaction& hit) {
    if (!hit.found) return {};
    return ask<Illumination>(wave, [&](Lanes<Illumination> out) {
        const Receiver receiver{hit.surface.position, shade(hit).points[0].lit_side(), hit.ray.time};
        wave.sample_lights(1, lanes_of(wave, receiver), lanes_of(wave, random()), out);
    });
}

Color Context::arriving(const Interaction& hit, const Illumination& light) {
    if (is_black(light.weight)) return {};
    return light.weight * transmittance(light.shadow_ray(hit.surface.leaving(light.direction), hit.ray.time));
}

void render_ray_by_ray(Wave& wave, const std::function<Color(const Ray&, Context&)>& radiance) {
    const auto samples = wave.lanes<SampleId>(Wave::good_size);
    const auto rays = wave.lanes<Ray>(Wave::good_size);
    const auto hits = wave.lanes<Hit>(Wave::good_size);
    const auto light = wave.lanes<Color>(Wave::good_size);
    const auto empty = wave.lanes<Flag>(Wave::good_size);
    while (const int count = wave.start(Wave::good_size, samples, rays, hits)) {
        for (int i = 0; i < count; ++i) {
            Context context(wave, samples[i], rays[i], hits[i]);
            light.set(i, rays[i].t_max > 0 ? radiance(rays[i], context) : Color{});
            empty.set(i, !hits[i].found() && is_black(light[i]));
        }
        wave.add(count, samples, light, Term::direct);
        wave.uncover(count, samples, empty);
    }
}

}  // namespace lucida
