#include <lucida/render/light_paths.h>

#include "render/view.h"
#include "render/wave_state.h"

#include <utility>

namespace lucida {
namespace {

/// The density with which `Wave::sample_lights` takes each ray back to its light; for a point or a directional
/// light, the probability.
Lanes<float> sampling_densities(Wave& wave, int count, Lanes<Departure> departures, Lanes<Receiver> receivers) {
    const LightSet& lights = wave.internals().scene.lights;
    const auto rays = wave.lanes<Ray>(count);
    const auto found = wave.lanes<Emission>(count);
    for_each(count, [=](Lane i) {
        rays.set(i, {receivers[i].position, infinity, -departures[i].ray.direction, receivers[i].time});
    });
    wave.emitted(count, rays, departures[&Departure::origin], receivers, found);
    const auto densities = found[&Emission::pdf];
    if (!lights.has_free_lights) return densities;

    const auto picks = wave.lanes<LightPick>(count);
    for_each(count, [=, share = lights.shares[0]](Lane i) {
        picks.set(i, {departures[i].distant ? 0 : departures[i].emitter, share});
    });
    lights.tree.weigh(wave.internals().scratch, count, receivers, picks);
    for (int i = 0; i < count; ++i) {
        const uint32_t emitter = departures[i].emitter;
        if (lights.emitters[emitter].kind == EmitterKind::directional) densities.set(i, lights.share_of(emitter));
        if (lights.emitters[emitter].kind == EmitterKind::point) densities.set(i, picks[i].probability);
    }
    return densities;
}

/// The share of the film for a unit of area in the world, however `pose` scales the camera.
LUCIDA_KERNEL float importance_of(const Affine& pose, Vec3 local, const CameraConnection& connection) {
    const Vec3 offset = local - connection.lens_point;
    const float stretch = length(pose.vector(offset)) / length(offset);
    return connection.pdf > 0 ? connection.pdf * stretch / (length_squared(offset) * abs(pose.determinant())) : 0;
}

}  // namespace

LightPaths::LightPaths(Wave& services) : wave(services) {
    const WaveState& state = wave.internals();
    const PowerTable& table = PowerTable::of(state.scene);
    field = table.field;
    carry_all_light = !table.has_unphysical_lights && (!table.has_distant_lights || state.scene.world.endless.empty());
    reach_camera = state.view.camera->connects;
}

uint32_t LightPaths::stream(uint32_t number) const { return hash(hash(wave.internals().view.seed, 1), number); }

float LightPaths::time_at(float shutter) const {
    const View& view = wave.internals().view;
    return view.shutter_open + view.shutter_length * shutter;
}

void LightPaths::first_legs(int count, Lanes<Departure> departures, Lanes<int> which, Lanes<Receiver> receivers,
                            Lanes<FirstLeg> out) const {
    const Wave::Scope scope(wave);
    Scratch& scratch = wave.internals().scratch;
    const auto wanted = wave.lanes<Flag>(count);
    for_each(count, [=](Lane i) { wanted.set(i, which[i] >= 0); });
    const LaneList lanes = marked_lanes(scratch, count, wanted);
    if (lanes.empty()) return;
    const int size = static_cast<int>(lanes.size());
    int* const sources = scratch.array<int>(size);
    for (int k = 0; k < padded(size); ++k) sources[k] = k < size ? which[lanes[k]] : 0;

    const auto starts = gathered(scratch, {sources, lanes.size()}, departures);
    const auto ends = gathered(scratch, lanes, receivers);
    const auto densities = sampling_densities(wave, size, starts, ends);
    const auto legs = wave.lanes<FirstLeg>(size);
    const uint32_t environment = wave.internals().scene.lights.environment;
    for_each(size, [=, power = field.power](Lane i) {
        const Departure start = starts[i];
        const float on_surface = start.origin.primitive != no_index ? 1 : 0;
        const float from_afar = start.distant ? 1 : 0;
        const float gap_squared = length_squared(ends[i].position - start.ray.origin);
        const float rarity = power * (on_surface + from_afar > 0 ? 1 : gap_squared) / start.brightness;
        legs.set(i, {densities[i] * rarity, rarity * (start.emitter == environment ? 1 : on_surface)});
    });
    scatter_lanes(lanes, legs, out);
}

void LightPaths::compare(int count, Lanes<Receiver> receivers, Lanes<Illumination> sampled, Lanes<float> out) const {
    for_each(count, [=, light = field](Lane i) {
        out.set(i, light.density(sampled[i].weight, !(sampled[i].distance < infinity), receivers[i].position));
    });
    const SceneData& scene = wave.internals().scene;
    if (!PowerTable::of(scene).has_unphysical_lights) return;
    for (int i = 0; i < count; ++i) {
        if (!(sampled[i].pdf > 0)) continue;
        const Object& light = wave.object(scene.lights.emitters[sampled[i].emitter].light);
        if (!static_cast<const Light&>(light).extent.physical) out.set(i, 0);
    }
}

void LightPaths::link(int count, Lanes<Receiver> points, Lanes<Vec2> lens, Lanes<CameraLink> out) const {
    if (!reach_camera) return for_each(count, [=](Lane i) { out.set(i, {}); });
    const Wave::Scope scope(wave);
    const View& view = wave.internals().view;
    const auto poses = wave.lanes<Affine>(count);
    const Affine still = view.to_world.first();
    broadcast_row(count, words_of(still), poses);
    for (int i = 0; view.to_world.moves() && i < count; ++i) poses.set(i, view.to_world.at(points[i].time));

    const auto queries = wave.lanes<ConnectionQuery>(count);
    const auto central = wave.lanes<CameraConnection>(count);
    const auto taken = wave.lanes<CameraConnection>(count);
    for_each(count, [=](Lane i) { queries.set(i, {poses[i].inverse_point(points[i].position), {0.5F, 0.5F}}); });
    call_alone(wave.internals().scratch, *view.camera, &Camera::connect, count, queries, central);
    for_each(count, [=, places = queries[&ConnectionQuery::lens]](Lane i) { places.set(i, lens[i]); });
    call_alone(wave.internals().scratch, *view.camera, &Camera::connect, count, queries, taken);

    for_each(count, [=](Lane i) {
        const Affine pose = poses[i];
        const Vec3 local = queries[i].point;
        const CameraConnection c = taken[i];
        const bool on_film = max(abs(c.film.x - 0.5F), abs(c.film.y - 0.5F)) < 0.5F;
        out.set(i, {c.film, pose.point(lerp(c.lens_point, local, c.near)), on_film ? importance_of(pose, local, c) : 0,
                    importance_of(pose, local, central[i])});
    });
}

Relay relay(Wave& wave, int count, Lanes<Surface> surfaces, Lanes<float> random, Lanes<Vec3> to_light,
            Lanes<Vec3> to_viewer) {
    const auto arrival = wave.lanes<Vec3>(count);
    const auto found = wave.lanes<Scattering>(count);
    for_each(count, [=](Lane i) { arrival.set(i, -to_viewer[i]); });
    const Shading shading = wave.shade(count, arrival, surfaces, random);
    shading.evaluate(to_light, found);
    for_each(count, [=, values = found[&Scattering::value]](Lane i) {
        const Vec3 normal = surfaces[i].normal;
        const float entering = abs(dot(normal, to_light[i]));
        values.set(i, values[i] * (entering > 1e-6F ? abs(dot(normal, to_viewer[i])) / entering : 0));
    });
    return {shading, found};
}

Lanes<float> reverse_pdfs(Wave& wave, const Shading& shading, Lanes<Vec3> wi) {
    const auto pdfs = wave.lanes<float>(shading.count);
    const Wave::Scope scope(wave);
    const auto pairs = wave.lanes<DirectionPair>(shading.count);
    const auto found = wave.lanes<Scattering>(shading.count);
    const auto points = shading.points;
    for_each(shading.count, [=](Lane i) { pairs.set(i, {points[i].frame.to_local(wi[i]), points[i].wo}); });
    shading.materials.call(&Material::evaluate, pairs, found);
    for_each(shading.count,
             [=](Lane i) { pdfs.set(i, points[i].material != ObjectId::none ? max(found[i].pdf, 0.0F) : 0); });
    return pdfs;
}

Unwatched::Unwatched(Wave& wave) : state(wave.internals()), recorder(std::exchange(state.recorder, nullptr)) {}
Unwatched::~Unwatched() { state.recorder = recorder; }

}  // namespace lucida
