#include "cuda/wave_state.h"
#include "light/descent.h"
#include "light/light_point.h"

namespace lucida {
namespace gpu {
namespace {

template <bool Choosing>
__device__ LightPick descend(const Lamps& lamps, const Receiver& at, LightPick pick) {
    if (lamps.nodes == nullptr) return pick;
    if constexpr (!Choosing) pick.emitter = lamps.place_of[pick.emitter];
    for (Descent descent; !descent.arrived;) step_down<Choosing>(lamps.nodes[descent.node], at, pick, descent);
    pick.emitter = lamps.light_at[pick.emitter];
    return pick;
}

__device__ LightPick choose(const Lamps& lamps, const Receiver& at, float u) {
    float start = lamps.shares[0];
    if (u < start || lamps.near == lamps.count) return descend<true>(lamps, at, {0, start, stretched(u, 0, start)});
    const float* share = lamps.shares + 1;
    uint32_t emitter = lamps.near;
    for (; emitter + 1 < lamps.count && u >= start + *share; ++emitter) start += *share++;
    return {emitter, *share, stretched(u, start, *share)};
}

__device__ Emitter emitter_at(const Lamps& lamps, const Stage& stage, uint32_t number, float time) {
    const Emitter e = *static_cast<const Emitter*>(__builtin_assume_aligned(lamps.emitters + number, 16));
    if (e.instance == 0 || e.kind != EmitterKind::triangle) return e;
    const Pose& pose = stage.instances[e.instance].pose;
    return pose.count > 0 ? moved(pose.at(time), e) : e;
}

/// Samples the emitter `only`, or chooses one for each lane if that is `no_index`.
void illuminate(WaveState& state, uint32_t only, int count, Lanes<Receiver> receivers, Lanes<Random> random,
                Lanes<Illumination> out) {
    Wave wave(state);
    const Wave::Scope scope(wave);
    const LightSet& set = state.upload.scene.lights;
    const Lamps lamps = state.upload.lamps;
    const Stage stage = state.upload.stage;
    const auto picks = wave.lanes<LightPick>(count);
    const auto lights = wave.lanes<ObjectId>(count);
    const auto points = wave.lanes<LightPoint>(count);
    const bool asks_plugins = set.has_pieces || set.has_free_lights;
    const auto queries = wave.lanes<LightQuery>(asks_plugins ? count : 0);
    const auto pieces = set.has_pieces ? wave.lanes<uint32_t>(count) : Lanes<uint32_t>{};
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        const Receiver at = receivers[i];
        const LightPick pick = only == no_index ? choose(lamps, at, random[i].direction.x) : LightPick{only, 1};
        LightQuery query{at.position, only == no_index ? leftover(random[i], pick) : random[i].direction};
        const Emitter e = emitter_at(lamps, stage, pick.emitter, at.time);
        picks.set(i, pick);
        lights.set(i, e.light);
        uint32_t piece = 0;
        if (e.kind == EmitterKind::piece) {
            const Member& member = stage.member_of(e.instance, e.primitive);
            piece = member.entry_of(e.primitive);
            query.from = stage.map_of(e.instance, member, at.time).inverse_point(query.from);
        }
        if (pieces.data != nullptr) pieces.set(i, piece);
        if (e.kind == EmitterKind::triangle) {
            const TriangleLight light = TriangleLight::of(e, query.from);
            return points.set(i, point_on_triangle(e, query, light, light.direction(query.random)));
        }
        queries.set(i, query);
    });
    if (asks_plugins) {
        const Wave::Scope asking(wave);
        const auto on_pieces = wave.lanes<AreaSample>(set.has_pieces ? count : 0);
        const auto free = wave.lanes<LightSample>(set.has_free_lights ? count : 0);
        if (set.has_pieces)
            state.upload.objects.call_pieces(&Primitive::sample_toward, count, pieces, Lanes<AreaQuery>{queries},
                                             on_pieces);
        if (set.has_free_lights) wave.bind<Light>(count, lights).call(&Light::sample, queries, free);
        for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
            const Emitter& e = lamps.emitters[picks[i].emitter];
            if (e.kind == EmitterKind::triangle) return;
            const Receiver at = receivers[i];
            if (e.kind != EmitterKind::piece) return points.set(i, free_point(free[i], at.position));
            const Member& member = stage.member_of(e.instance, e.primitive);
            points.set(i, point_on_piece(stage.map_of(e.instance, member, at.time), member.finish.side, on_pieces[i],
                                         at.position));
        });
    }

    const auto places = set.has_textures ? wave.lanes<Surface>(count) : Lanes<Surface>{};
    for_each_exactly(set.has_textures ? count : 0,
                     [=] LUCIDA_GPU(Lane i) { places.set(i, place_of(points[i], lamps.emitters[picks[i].emitter])); });
    const auto radiance = wave.lanes<Color>(count);
    wave.bind<Light>(count, lights, places).call(&Light::radiance, points[&LightPoint::sample], radiance);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        out.set(i, illumination_of(points[i], picks[i], lamps.emitters[picks[i].emitter].kind, radiance[i]));
    });
}

/// What `Wave::emitted` knows of the lanes that have met a light.
struct Meetings {
    Lanes<ObjectId> lights;  ///< None for the others.
    Lanes<LightSample> samples;
    Lanes<float> probabilities;
};

void add_emission(WaveState& state, int count, Meetings met, Lanes<Surface> at, Lanes<Emission> out) {
    Wave wave(state);
    const auto radiance = wave.lanes<Color>(count);
    wave.bind<Light>(count, met.lights, at).call(&Light::radiance, met.samples, radiance);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (met.lights[i] != ObjectId::none) out.set(i, emission_of(met.samples[i], met.probabilities[i], radiance[i]));
    });
}

void meet_surfaces(WaveState& state, int count, Lanes<Ray> rays, Lanes<Surface> at, Lanes<Receiver> from,
                   LightChoice choice, Meetings met) {
    Wave wave(state);
    const Wave::Scope scope(wave);
    const Lamps lamps = state.upload.lamps;
    const Stage stage = state.upload.stage;
    const bool has_pieces = state.upload.scene.lights.has_pieces;
    const auto pieces = wave.lanes<uint32_t>(has_pieces ? count : 0);
    const auto pairs = wave.lanes<PointPair>(has_pieces ? count : 0);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (has_pieces) pieces.set(i, 0);
        if (met.lights[i] == ObjectId::none) return;
        const Surface surface = at[i];
        const Receiver receiver = from[i];
        const Member& member = stage.member_of(surface.instance, surface.primitive);
        const uint32_t number =
            stage.instances[surface.instance].first_emitter + member.first_emitter + surface.primitive - member.first;
        met.probabilities.set(
            i, choice == LightChoice::one ? descend<false>(lamps, receiver, {number, lamps.shares[0]}).probability : 1);
        const Emitter e = emitter_at(lamps, stage, number, rays[i].time);
        met.samples.set(
            i, sample_met(rays[i], surface,
                          TriangleLight::of(e, receiver.position).pdf(length(surface.position - receiver.position))));
        if (e.kind == EmitterKind::triangle) return;
        const Affine map = stage.map_of(surface.instance, member, rays[i].time);
        pieces.set(i, member.entry_of(surface.primitive));
        pairs.set(i, {map.inverse_point(receiver.position), map.inverse_point(surface.position)});
    });
    if (!has_pieces) return;
    const auto densities = met.samples[&LightSample::pdf];
    state.upload.objects.call_pieces(&Primitive::pdf_toward, count, pieces, pairs, densities);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (pieces[i] == 0) return;
        const Surface surface = at[i];
        const Affine map =
            stage.map_of(surface.instance, stage.member_of(surface.instance, surface.primitive), rays[i].time);
        densities.set(i, piece_density(map, densities[i], from[i].position, surface));
    });
}

/// Returns where the environment's textures are evaluated, if any light has some.
Lanes<Surface> meet_environment(WaveState& state, int count, Lanes<Ray> rays, Lanes<Surface> at, LightChoice choice,
                                Meetings met) {
    Wave wave(state);
    const LightSet& set = state.upload.scene.lights;
    const Emitter environment = set.emitters[set.environment];
    const float share = choice == LightChoice::one ? set.share_of(set.environment) : 1;
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        const bool escaped = at[i].primitive == no_index && rays[i].t_max > 0;
        met.lights.set(i, escaped ? environment.light : ObjectId::none);
        met.probabilities.set(i, share);
    });
    wave.bind<Light>(count, met.lights).call(&Light::locate, rays[&Ray::direction], met.samples);
    if (!set.has_textures) return {};
    const auto places = wave.lanes<Surface>(count);
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
        if (met.lights[i] != ObjectId::none) places.set(i, place_of({met.samples[i]}, environment));
    });
    return places;
}

}  // namespace
}  // namespace gpu

void Wave::sample_lights(int count, Lanes<Receiver> receivers, Lanes<Random> random, Lanes<Illumination> out) {
    if (state.upload.lamps.count > 0) return gpu::illuminate(state, no_index, count, receivers, random, out);
    for_each(count, [=] LUCIDA_GPU(Lane i) { out.set(i, {.direction = {0, 0, 1}}); });
}

void Wave::sample_emitter(int emitter, int count, Lanes<Receiver> receivers, Lanes<Random> random,
                          Lanes<Illumination> out) {
    gpu::illuminate(state, emitter, count, receivers, random, out);
}

void Wave::emitted(int count, Lanes<Ray> rays, Lanes<Surface> surfaces, Lanes<Receiver> from, Lanes<Emission> out,
                   LightChoice choice) {
    const Scope scope(*this);
    for_each(count, [=] LUCIDA_GPU(Lane i) { out.set(i, {}); });
    gpu::Meetings met{surfaces[&Surface::light], lanes<LightSample>(count), lanes<float>(count)};
    if (facts().has_surface_lights) {
        gpu::meet_surfaces(state, count, rays, surfaces, from, choice, met);
        gpu::add_emission(state, count, met, surfaces, out);
    }
    if (facts().has_environment) {
        met.lights = lanes<ObjectId>(count);
        gpu::add_emission(state, count, met, gpu::meet_environment(state, count, rays, surfaces, choice, met), out);
    }
}

}  // namespace lucida
