/// Derives the rays that leave a light from what it says about the light that reaches a point.

#include <lucida/math/select.h>

#include "light/sampling.h"
#include "light/triangle_light.h"

namespace lucida {
namespace {

/// A ray from a light, before its radiance is known.
struct Start {
    LightPoint seen{};  ///< As from a point further along the ray. Its target is where the ray starts.
    Vec3 normal{};
    float error = 0;
    float measure = 0;  ///< Turns what `Light::radiance` gives into power.
};

/// Two pairs of stratified numbers, and one for a choice.
struct StartRandom {
    Vec2 place{};
    Vec2 direction{};
    float face = 0;
    Vec3 lobe{};  ///< `direction` about +z: by the cosine for a surface, even within its cone for a point.
};

LUCIDA_KERNEL Start from_surface(const SurfacePoint& p, Vec2 barycentric, float area, Vec3 local) {
    const Vec3 back = -Frame::about(p.normal).to_world(local);
    return {{{back, 1, 1, p.uv, local.z}, p.position, barycentric}, p.normal, p.error, area * pi};
}

void start_on_triangles(int count, Lanes<Emitter> emitters, Lanes<StartRandom> random, Lanes<Start> out) {
    for_each(count, [=](Lane i) {
        const Emitter e = emitters[i];
        const Vec2 w = uniform_triangle(random[i].place);
        SurfacePoint point = point_on(e, w);
        const float area = abs(dot(cross(e.edge1, e.edge2), point.normal)) / 2;
        out.set(i, from_surface(point, w, area, random[i].lobe));
    });
}

void start_on_pieces(Scratch& scratch, const PlacedPieces& pieces, Lanes<StartRandom> random, Lanes<Start> out) {
    const auto queries = scratch.lanes<AreaQuery>(pieces.count);
    const auto samples = scratch.lanes<AreaSample>(pieces.count);
    for_each(pieces.count, [=](Lane i) { queries.set(i, {.random = random[i].place}); });
    pieces.primitive->sample({pieces.count, queries, samples, pieces.parameters});
    for_each(pieces.count, [=](Lane i) {
        WorldPoint placed = to_world(pieces.to_world[i], samples[i].point, pieces.finishes[i].side);
        out.set(i, from_surface(placed.point, {}, placed.stretch / samples[i].pdf, random[i].lobe));
    });
}

/// A point on those faces of the arena that `direction` enters, even over their silhouette.
LUCIDA_KERNEL Start into_arena(const Bounds& arena, const LightSample& sample, StartRandom random) {
    const Vec3 size = arena.size();
    const Vec3 toward = sample.direction;
    const Vec3 faces = abs(Vec3{toward.x * size.y * size.z, toward.y * size.z * size.x, toward.z * size.x * size.y});
    const float silhouette = faces.x + faces.y + faces.z;
    const float pick = random.face * silhouette;
    const auto side = [](float along) LUCIDA_LAMBDA { return along > 0 ? 1.0F : 0.0F; };
    const Vec2 u = random.place;
    const Vec3 place =
        select(pick < faces.x, Vec3{side(toward.x), u.x, u.y},
               select(pick < faces.x + faces.y, Vec3{u.x, side(toward.y), u.y}, Vec3{u.x, u.y, side(toward.z)}));
    const Vec3 offset{size.x * place.x, size.y * place.y, size.z * place.z};
    return {{sample, arena.low + offset}, {}, 0, silhouette / sample.pdf};
}

/// A point is asked about a probe in its cone, and a distant light about the arena.
void start_at_free_lights(Wave& wave, const Bounds& arena, int count, Lanes<Emitter> emitters,
                          Lanes<StartRandom> random, Lanes<Start> out) {
    struct Cone {
        Vec3 apex{};
        Vec3 axis{0, 0, 1};
        float height = 0;
    };
    const auto cones = wave.lanes<Cone>(count);
    const auto lights = wave.lanes<ObjectId>(count);
    const auto queries = wave.lanes<LightQuery>(count);
    const auto samples = wave.lanes<LightSample>(count);
    for (int i = 0; i < count; ++i) {
        const LightExtent& extent = static_cast<const Light&>(wave.object(emitters[i].light)).extent;
        cones.set(i, {extent.position, extent.axis, 1 - extent.cos_spread});
    }
    const auto lobes = random[&StartRandom::lobe];
    for_each(count, [=](Lane i) { lobes.set(i, uniform_cap(random[i].direction, cones[i].height)); });
    for_each(count, [=](Lane i) {
        Cone cone = cones[i];
        const Vec3 direction = Frame::about(cone.axis).to_world(lobes[i]);
        LightQuery at_probe{cone.apex + direction * (1 + length(cone.apex)), random[i].place};
        LightQuery at_arena{arena.center(), random[i].direction};
        queries.set(i, select(emitters[i].kind == EmitterKind::point, at_probe, at_arena));
        lights.set(i, select(emitters[i].primitive == no_index, emitters[i].light, ObjectId::none));
    });
    wave.bind<Light>(count, lights).call(&Light::sample, queries, samples);
    for_each(count, [=](Lane i) {
        const LightSample sample = samples[i];
        const Start at_point{{sample, cones[i].apex}, {}, 0, 2 * pi * cones[i].height * square(sample.distance)};
        const Start distant = into_arena(arena, sample, random[i]);
        const Start on_surface = out[i];
        out.set(i, select(lights[i] == ObjectId::none, on_surface,
                          select(emitters[i].kind == EmitterKind::point, at_point, distant)));
    });
}

/// A shape without end may stand between a distant light and the arena.
void shade_arena(Wave& wave, int count, Lanes<Departure> departures) {
    const auto rays = wave.lanes<Ray>(count);
    const auto shares = wave.lanes<Color>(count);
    for_each(count, [=](Lane i) {
        const Ray ray = departures[i].ray;
        rays.set(i, {ray.origin, infinity, -ray.direction, ray.time});
        shares.set(i, departures[i].distant ? 1.0F : 0.0F);
    });
    wave.shadow(count, rays, shares);
    const auto powers = departures[&Departure::power];
    for_each(count,
             [=](Lane i) { powers.set(i, powers[i] * lerp(Color(1), shares[i], departures[i].distant ? 1 : 0)); });
}

}  // namespace

void LightPaths::depart(int count, Lanes<SampleId> samples, Lanes<float> times, Lanes<Departure> out) const {
    if (!(field.power > 0)) return for_each(count, [=](Lane i) { out.set(i, {}); });
    const Wave::Scope scope(wave);
    WaveState& state = wave.internals();
    const SceneData& scene = state.scene;
    const PowerTable& table = PowerTable::of(scene);

    const auto first = wave.lanes<Random>(count);
    const auto second = wave.lanes<Random>(count);
    const auto random = wave.lanes<StartRandom>(count);
    const auto picks = wave.lanes<LightPick>(count);
    wave.random(count, samples, first);
    wave.random(count, samples, second);
    for_each(count, [=](Lane i) {
        random.set(i,
                   {second[i].direction, first[i].direction, second[i].choice, cosine_hemisphere(first[i].direction)});
    });
    // One float cannot tell millions of emitters apart.
    for (int i = 0; i < count; ++i) picks.set(i, table.choose(first[i].choice + 0x1p-24 * second[i].extra));

    const auto emitters = gather_emitters(state, count, picks[&LightPick::emitter], times);
    const auto starts = wave.lanes<Start>(count);
    if (scene.lights.has_triangles) start_on_triangles(count, emitters, random, starts);
    if (scene.lights.has_pieces) {
        Scratch& scratch = state.scratch;
        for_each_piece_group(scene.world, scratch, count, emitters[&Emitter::instance], emitters[&Emitter::primitive],
                             times, [&](LaneList lanes, const PlacedPieces& pieces) {
                                 const auto found = scratch.lanes<Start>(pieces.count);
                                 start_on_pieces(scratch, pieces, gathered(scratch, lanes, random), found);
                                 scatter_lanes(lanes, found, starts);
                             });
    }
    if (scene.lights.has_free_lights) start_at_free_lights(wave, field.arena, count, emitters, random, starts);

    const auto radiance = wave.lanes<Color>(count);
    evaluate_lights(state, count, emitters, starts[&Start::seen], radiance);
    for_each(count, [=](Lane i) {
        const Start start = starts[i];
        const LightSample sample = start.seen.sample;
        const EmitterKind kind = emitters[i].kind;
        const Color power = radiance[i] * (start.measure / picks[i].probability);
        const bool usable = is_finite(power) && !is_black(power);
        const Emitter e = emitters[i];
        const Surface origin{start.seen.target,
                             start.error,
                             start.normal,
                             start.normal,
                             {},
                             {},
                             sample.uv,
                             start.seen.barycentric,
                             e.primitive,
                             e.instance,
                             ObjectId::none,
                             e.primitive != no_index ? e.light : ObjectId::none};
        Ray ray = origin.ray(-sample.direction, times[i]);
        ray.t_max = usable ? infinity : 0;
        out.set(i, {ray, power, kind >= EmitterKind::directional, picks[i].emitter,
                    luminance(radiance[i]) * (kind == EmitterKind::point ? square(sample.distance) : 1), origin});
    });
    if (table.has_distant_lights && !scene.world.endless.empty()) shade_arena(wave, count, out);
}

}  // namespace lucida
