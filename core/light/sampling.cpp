#include "light/sampling.h"

#include "light/triangle_light.h"

namespace lucida {
namespace {

LUCIDA_KERNEL LightPoint seen_from(Vec3 from, Vec3 position, Vec3 normal, float error, Vec2 uv) {
    LightSample sample = toward_point(from, position);
    sample.uv = uv;
    sample.cosine = -dot(normal, sample.direction);
    // The shadow ray's own direction is rounded, which counts for more the longer it is.
    return {sample, position + normal * (error + 8 * rounding_error * sample.distance)};
}

void sample_triangles(int count, Lanes<Emitter> emitters, Lanes<LightQuery> queries, Lanes<LightPoint> out) {
    for_each(count, [=](Lane i) {
        const Emitter e = emitters[i];
        const TriangleLight light(e, queries[i].from);
        const Vec2 w = light.sample(queries[i].random);
        const SurfacePoint p = point_on(e, w);
        LightPoint point = seen_from(queries[i].from, p.position, p.normal, p.error, p.uv);
        point.sample.pdf = light.pdf(point.sample.distance);
        point.barycentric = w;
        out.set(i, point);
    });
}

void sample_pieces(Scratch& scratch, const PlacedPieces& pieces, Lanes<LightQuery> queries, Lanes<LightPoint> out) {
    const auto local = scratch.lanes<AreaQuery>(pieces.count);
    const auto samples = scratch.lanes<AreaSample>(pieces.count);
    for_each(pieces.count,
             [=](Lane i) { local.set(i, {pieces.to_world[i].inverse_point(queries[i].from), queries[i].random}); });
    pieces.primitive->sample_toward({pieces.count, local, samples, pieces.parameters});
    for_each(pieces.count, [=](Lane i) {
        const auto [p, stretch] = to_world(pieces.to_world[i], samples[i].point, pieces.finishes[i].side);
        LightPoint point = seen_from(queries[i].from, p.position, p.normal, p.error, p.uv);
        const float pdf = samples[i].pdf / stretch * square(point.sample.distance) / point.sample.cosine;
        point.sample.pdf = point.sample.cosine > 0 ? pdf : 0;
        out.set(i, point);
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
        const LightSample sample = samples[i];
        const LightPoint point{sample, queries[i].from + sample.direction * min(sample.distance, 1e30F)};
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
    if (lights.has_triangles) sample_triangles(count, emitters, queries, points);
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
    for_each(count, [=](Lane i) {
        const LightSample sample = points[i].sample;
        const float pdf = sample.pdf * picks[i].probability;
        const EmitterKind kind = emitters[i].kind;
        const bool can_be_hit = kind != EmitterKind::point && kind != EmitterKind::directional;
        const Illumination found{radiance[i] / pdf, can_be_hit ? pdf : infinity,
                                 sample.direction,  sample.distance,
                                 points[i].target,  picks[i].emitter};
        out.set(i, pdf > 0 && pdf < infinity && sample.distance > 0 ? found : Illumination{.direction = {0, 0, 1}});
    });
}

/// One number both picks the light and, stretched, places the sample, so that the samples stay stratified across
/// lights. `choice` makes up for the bits that picking uses.
LUCIDA_KERNEL Vec2 leftover(Random random, LightPick pick) {
    return {fract(pick.random + random.choice * min(rounding_error / pick.probability, 1.0F)), random.direction.y};
}

}  // namespace

Lanes<Emitter> gather_emitters(WaveState& wave, int count, Lanes<uint32_t> numbers, Lanes<float> times) {
    const LightSet& lights = wave.scene.lights;
    const auto emitters = wave.scratch.lanes<Emitter>(count);
    auto* const rows = wave.scratch.array<const Word*>(count);
    if (count > 0 && all_equal(count, numbers)) {
        broadcast_row(count, words_of(lights.emitters[numbers[0]]), emitters);
    } else {
        for (int i = 0; i < count; ++i) rows[i] = words_of(lights.emitters[numbers[i]]);
        gather_rows(count, rows, emitters);
    }
    for (int i = 0; lights.has_moving_triangles && i < count; ++i) {
        Emitter e = emitters[i];
        const auto& motion = wave.scene.world.instances[e.instance].motion;
        if (!motion) continue;
        const Affine pose = motion->at(times[i]);
        e.corner = pose.point(e.corner);
        e.edge1 = pose.vector(e.edge1);
        e.edge2 = pose.vector(e.edge2);
        e.front *= sign(pose.determinant());
        emitters.set(i, e);
    }
    return emitters;
}

void evaluate_lights(WaveState& wave, int count, Lanes<Emitter> emitters, Lanes<LightPoint> points, Lanes<Color> out) {
    const Scratch::Scope scope(wave.scratch);
    Lanes<Surface> places{};
    if (wave.scene.lights.has_textures) {
        places = wave.scratch.lanes<Surface>(count);
        for_each(count, [=](Lane i) {
            const LightPoint p = points[i];
            places.set(i, {.position = p.target,
                           .uv = p.sample.uv,
                           .barycentric = p.barycentric,
                           .primitive = emitters[i].primitive,
                           .instance = emitters[i].instance});
        });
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
    const auto stretched = [](float u, float start, float share)
                               LUCIDA_LAMBDA { return clamp((u - start) / share, 0.0F, below_one); };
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
