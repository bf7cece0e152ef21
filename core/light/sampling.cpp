#include "light/sampling.h"
#include "trace/table.h"

namespace lucida {
namespace {

/// In three loops, each short enough for the processor to overlap its blocks.
void sample_triangles(Scratch& scratch, int count, Lanes<Emitter> emitters, Lanes<LightQuery> queries,
                      Lanes<LightPoint> out) {
    const Scratch::Scope scope(scratch);
    const auto seen = scratch.lanes<TriangleLight>(count);
    const auto directions = scratch.lanes<Vec3>(count);
    for_each(count, [=](Lane i) { seen.set(i, TriangleLight::of(emitters[i], queries[i].from)); });
    for_each(count, [=](Lane i) { directions.set(i, seen[i].direction(queries[i].random)); });
    for_each(count, [=](Lane i) { out.set(i, point_on_triangle(emitters[i], queries[i], seen[i], directions[i])); });
}

void sample_pieces(Scratch& scratch, const PlacedPieces& pieces, Lanes<LightQuery> queries, Lanes<LightPoint> out) {
    const auto local = scratch.lanes<AreaQuery>(pieces.count);
    const auto samples = scratch.lanes<AreaSample>(pieces.count);
    for_each(pieces.count,
             [=](Lane i) { local.set(i, {pieces.to_world[i].inverse_point(queries[i].from), queries[i].random}); });
    pieces.primitive->sample_toward({pieces.count, local, samples, pieces.parameters});
    for_each(pieces.count, [=](Lane i) {
        out.set(i, point_on_piece(pieces.to_world[i], pieces.finishes[i].side, samples[i], queries[i].from));
    });
}

void sample_free_lights(WaveState& wave, int count, Lanes<Emitter> emitters, Lanes<LightQuery> queries,
                        Lanes<LightPoint> out) {
    const auto lights = wave.scratch.lanes<ObjectId>(count);
    const auto samples = wave.scratch.lanes<LightSample>(count);
    for_each(count,
             [=](Lane i) { lights.set(i, emitters[i].primitive == no_index ? emitters[i].light : ObjectId::none); });
    Wave(wave).bind<Light>(count, lights).call(&Light::sample, queries, samples);
    for_each(count, [=](Lane i) {
        const LightPoint point = free_point(samples[i], queries[i].from);
        const LightPoint other = out[i];
        out.set(i, select(lights[i] != ObjectId::none, point, other));
    });
}

void illuminate(WaveState& wave, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks, Lanes<Vec2> random,
                Lanes<Illumination> out) {
    Scratch& scratch = wave.scratch;
    const LightSet& lights = wave.scene.lights;
    const auto emitters = gather_emitters(wave, count, picks[&LightPick::emitter], receivers[&Receiver::time]);
    const auto queries = scratch.lanes<LightQuery>(count);
    const auto points = scratch.lanes<LightPoint>(count);
    for_each(count, [=](Lane i) { queries.set(i, {receivers[i].position, random[i]}); });
    if (lights.has_triangles) sample_triangles(scratch, count, emitters, queries, points);
    if (lights.has_pieces) {
        for_each_piece_group(wave.scene.world, scratch, count, emitters[&Emitter::instance],
                             emitters[&Emitter::primitive], receivers[&Receiver::time],
                             [&](LaneList lanes, const PlacedPieces& pieces) {
                                 if (pieces.count == count) return sample_pieces(scratch, pieces, queries, points);
                                 const auto found = scratch.lanes<LightPoint>(pieces.count);
                                 sample_pieces(scratch, pieces, gathered(scratch, lanes, queries), found);
                                 scatter_lanes(lanes, found, points);
                             });
    }
    if (lights.has_free_lights) sample_free_lights(wave, count, emitters, queries, points);

    const auto radiance = scratch.lanes<Color>(count);
    evaluate_lights(wave, count, emitters, points, radiance);
    for_each(count, [=](Lane i) { out.set(i, illumination_of(points[i], picks[i], emitters[i].kind, radiance[i])); });
}

}  // namespace

Lanes<Emitter> gather_emitters(WaveState& wave, int count, Lanes<uint32_t> numbers, Lanes<float> times) {
    const LightSet& lights = wave.scene.lights;
    if (count > 0 && !lights.has_moving_triangles && all_equal(count, numbers))
        return same_in_all(wave.scratch, lights.emitters[numbers[0]]);
    const auto emitters = wave.scratch.lanes<Emitter>(count);
    look_up(wave.scratch, count, numbers, lights.emitters, emitters);
    for (int i = 0; lights.has_moving_triangles && i < count; ++i) {
        const auto& motion = wave.scene.world.instances[emitters[i].instance].motion;
        if (motion) emitters.set(i, moved(motion->at(times[i]), emitters[i]));
    }
    return emitters;
}

void evaluate_lights(WaveState& wave, int count, Lanes<Emitter> emitters, Lanes<LightPoint> points, Lanes<Color> out) {
    const Scratch::Scope scope(wave.scratch);
    Lanes<Surface> places{};
    if (wave.scene.lights.has_textures) {
        places = wave.scratch.lanes<Surface>(count);
        for_each(count, [=](Lane i) { places.set(i, place_of(points[i], emitters[i])); });
    }
    Wave(wave)
        .bind<Light>(count, emitters[&Emitter::light], places)
        .call(&Light::radiance, points[&LightPoint::sample], out);
}

void Wave::sample_lights(int count, Lanes<Receiver> receivers, Lanes<Random> random, Lanes<Illumination> out) {
    const LightSet& lights = state.scene.lights;
    if (lights.emitters.empty()) return for_each(count, [=](Lane i) { out.set(i, {.direction = {0, 0, 1}}); });

    const Scratch::Scope scope(state.scratch);
    const auto picks = lanes<LightPick>(count);
    float start = lights.shares[0];
    for_each(count, [=](Lane i) { picks.set(i, {0, start, stretched(random[i].direction.x, 0, start)}); });
    lights.tree.choose(state.scratch, count, receivers, picks);
    for (auto emitter = static_cast<uint32_t>(lights.bounds.size()); emitter < lights.emitters.size(); ++emitter) {
        const float share = lights.share_of(emitter);
        for_each(count, [=](Lane i) {
            const float u = random[i].direction.x;
            const LightPick earlier = picks[i];
            picks.set(i, u >= start ? LightPick{emitter, share, stretched(u, start, share)} : earlier);
        });
        start += share;
    }
    const auto places = lanes<Vec2>(count);
    for_each(count, [=](Lane i) { places.set(i, leftover(random[i], picks[i])); });
    illuminate(state, count, receivers, picks, places, out);
}

void Wave::sample_emitter(int emitter, int count, Lanes<Receiver> receivers, Lanes<Random> random,
                          Lanes<Illumination> out) {
    const Scratch::Scope scope(state.scratch);
    const auto picks = lanes<LightPick>(count);
    for_each(count, [=](Lane i) { picks.set(i, {static_cast<uint32_t>(emitter), 1}); });
    illuminate(state, count, receivers, picks, random[&Random::direction], out);
}

}  // namespace lucida
