/// Stands between integrators and materials: frames, wrappers, and the corrections that all materials share.

#include "render/recorder.h"
#include "render/wave_state.h"

namespace lucida {
namespace {

Lanes<MaterialFacts> gather_facts(WaveState& wave, int count, Lanes<ObjectId> materials) {
    const auto facts = wave.scratch.lanes<MaterialFacts>(count);
    auto* const rows = wave.scratch.array<const Word*>(count);
    for (int i = 0; i < count; ++i) rows[i] = words_of(wave.scene.table.facts(materials[i]));
    gather_rows(count, rows, facts);
    return facts;
}

LUCIDA_KERNEL ShadingPoint point_of(Frame frame, Vec3 toward_viewer, const MaterialFacts& facts) {
    Vec3 wo = frame.to_local(toward_viewer);
    const float flip = (facts.traits & MaterialFacts::two_sided) != 0 ? sign(wo.z) : 1;
    frame.z = frame.z * flip;
    wo.z *= flip;
    return {frame, wo, facts.material, facts.lobes, (facts.traits & MaterialFacts::lists_specular_rays) != 0};
}

/// Near a coarse mesh's outline, the interpolated normal can face away from a viewer who sees the front. It is then
/// bent just far enough to face them, or the outline would be black.
LUCIDA_KERNEL Vec3 visible_normal(const Surface& surface, Vec3 toward_viewer) {
    const float side = sign(dot(surface.normal, toward_viewer));
    const float cosine = dot(surface.shading_normal, toward_viewer);
    const Vec3 bent = normalize(surface.shading_normal + toward_viewer * (0.01F * side - cosine));
    return select(cosine * side < 0, bent, surface.shading_normal);
}

/// Lets the wrappers of the marked lanes choose, and theirs in turn.
void unwrap(WaveState& wave, int count, Lanes<Flag> wrapped, Lanes<Surface> all_surfaces, Lanes<float> all_random,
            Lanes<ShadingPoint> all_points) {
    Scratch& scratch = wave.scratch;
    const LaneList lanes = marked_lanes(scratch, count, wrapped);
    if (lanes.empty()) return;
    const int size = static_cast<int>(lanes.size());
    const auto surfaces = gathered(scratch, lanes, all_surfaces);
    const auto random = gathered(scratch, lanes, all_random);
    const auto points = gathered(scratch, lanes, all_points);
    const auto approaches = scratch.lanes<Approach>(size);
    const auto choices = scratch.lanes<Choice>(size);
    for_each(size, [=](Lane i) {
        const Frame frame = points[i].frame;
        approaches.set(i,
                       {points[i].wo, frame.to_local(surfaces[i].dpdu), frame.to_local(surfaces[i].dpdv), random[i]});
    });
    Wave(wave)
        .bind<Material>(size, points[&ShadingPoint::material], surfaces)
        .call(&Material::choose, approaches, choices);

    const auto facts = gather_facts(wave, size, {choices[&Choice::material]});
    for_each(size, [=](Lane i) {
        const ShadingPoint old = points[i];
        const Choice choice = choices[i];
        const bool tilts = choice.normal.x * choice.normal.x + choice.normal.y * choice.normal.y > 0;
        const Frame tilt = Frame::about(choice.normal, {1, 0, 0});
        const Frame frame{old.frame.to_world(tilt.x), old.frame.to_world(tilt.y),
                          old.frame.to_world(tilt.z) * (choice.mirrored ? -1.0F : 1.0F)};
        ShadingPoint point = point_of(frame, old.frame.to_world(old.wo), facts[i]);
        point.tilted = old.tilted || tilts;
        point.lobes = choice.material ? point.lobes : Lobe::straight;
        points.set(i, point);
        random.set(i, choice.random);
    });
    unwrap(wave, size, facts[&MaterialFacts::is_wrapper], surfaces, random, points);
    scatter_lanes(lanes, points, all_points);
}

/// For a normal that a map has tilted: nothing may cross the smooth surface that does not cross the tilted one, and
/// grazing light fades as on a rough surface (Conty Estevez, Lecocq and Stein, Ray Tracing Gems, 12).
LUCIDA_KERNEL float tilt_shadowing(const ShadingPoint& point, Vec3 smooth_normal, Vec3 wi) {
    const auto tangent_squared = [](float cosine) LUCIDA_LAMBDA { return max(1 / (cosine * cosine) - 1, 0.0F); };
    const float tilt = dot(point.frame.z, smooth_normal);
    const float cosine = dot(wi, smooth_normal);
    const float roughness = min(tangent_squared(tilt) / 8, 1.0F);
    const float lit = 2 / (1 + sqrt(1 + roughness * tangent_squared(cosine)));
    return cosine * tilt * dot(wi, point.frame.z) > 0 ? lit : 0;
}

/// Radiance shrinks by eta^2 on its way out of a denser medium, and shading normals are not symmetric (Veach 1997, 5).
template <Transport Way, bool MayTilt>
LUCIDA_KERNEL float correction(const ShadingPoint& point, const Surface& surface, Vec3 wi, float eta) {
    const float shadowing = MayTilt && point.tilted ? tilt_shadowing(point, surface.shading_normal, wi) : 1;
    if constexpr (Way == Transport::from_camera) return shadowing / (eta * eta);
    const float below = abs(dot(point.frame.to_world(point.wo), surface.normal) * dot(wi, point.frame.z));
    return below > 0 ? shadowing * abs(point.wo.z * dot(wi, surface.normal)) / below : 0;
}

/// Calls `loop` with the correction that applies, each compiled on its own.
template <class Loop>
void with_correction(const WaveState& wave, Transport transport, const Loop& loop) {
    const auto run = [&]<Transport Way, bool MayTilt>() {
        loop([](const auto&... arguments) LUCIDA_LAMBDA { return correction<Way, MayTilt>(arguments...); });
    };
    if (transport == Transport::from_light) return run.template operator()<Transport::from_light, true>();
    if (wave.scene.table.has_wrappers) return run.template operator()<Transport::from_camera, true>();
    run.template operator()<Transport::from_camera, false>();
}

}  // namespace

Shading Wave::shade(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces, Lanes<float> random) {
    const auto points = lanes<ShadingPoint>(count);
    {
        const Scope scope(*this);
        const auto facts = gather_facts(state, count, surfaces[&Surface::material]);
        for_each(count, [=](Lane i) {
            const Surface surface = surfaces[i];
            points.set(
                i, point_of(Frame::about(visible_normal(surface, -arrival[i]), surface.dpdu), -arrival[i], facts[i]));
        });
        if (state.scene.table.has_wrappers)
            unwrap(state, count, facts[&MaterialFacts::is_wrapper], surfaces, random, points);
    }
    if (inspected()) state.recorder->shaded(count, arrival, surfaces);
    Shading shading;
    shading.count = count;
    shading.surfaces = surfaces;
    shading.points = points;
    shading.materials = bind<Material>(count, points[&ShadingPoint::material], surfaces);
    shading.state = &state;
    return shading;
}

void Shading::evaluate(Lanes<Vec3> wi, Lanes<Scattering> out, Transport transport) const {
    const Scratch::Scope scope(state->scratch);
    const auto pairs = state->scratch.lanes<DirectionPair>(count);
    const auto at = points;
    for_each(count, [=](Lane i) { pairs.set(i, {at[i].wo, at[i].frame.to_local(wi[i])}); });
    materials.call(&Material::evaluate, pairs, out);
    with_correction(*state, transport, [&](auto factor) {
        for_each(count, [at, wi, out, factor, on = surfaces](Lane i) {
            Scattering found = out[i];
            found.value *= factor(at[i], on[i], wi[i], found.eta);
            out.set(i, select(at[i].material != ObjectId::none, found, {}));
        });
    });
}

void Shading::sample(Lanes<Random> random, Lanes<Bounce> out, Transport transport) const {
    const Scratch::Scope scope(state->scratch);
    const auto queries = state->scratch.lanes<BounceQuery>(count);
    const auto at = points;
    for_each(count, [=](Lane i) { queries.set(i, {at[i].wo, random[i]}); });
    materials.call(&Material::sample, queries, out);
    with_correction(*state, transport, [&](auto factor) {
        for_each(count, [at, out, factor, on = surfaces](Lane i) {
            const ShadingPoint point = at[i];
            const Bounce sampled = out[i];
            const Bounce passing{-point.wo, has(point.lobes, Lobe::straight) ? 1.0F : 0.0F, 1, point.lobes};
            Bounce bounce = select(point.material != ObjectId::none, sampled, passing);
            bounce.wi = point.frame.to_world(bounce.wi);
            bounce.weight *= has(bounce.lobe, Lobe::straight) ? 1 : factor(point, on[i], bounce.wi, bounce.eta);
            out.set(i, bounce);
        });
    });
}

void Shading::specular_rays(Lanes<SpecularRays> out) const {
    const auto at = points;
    materials.call(&Material::specular_rays, at[&ShadingPoint::wo], out);
    for_each(count, [=](Lane i) {
        const ShadingPoint point = at[i];
        const auto in_world = [&](const SpecularRay& ray) LUCIDA_LAMBDA {
            return SpecularRay{point.frame.to_world(ray.wi), ray.weight / square(ray.eta), ray.eta};
        };
        const SpecularRays found{in_world(out[i].reflected), in_world(out[i].transmitted)};
        out.set(i, point.lists_specular_rays ? found : SpecularRays{});
    });
}

void Shading::appearance(Lanes<Appearance> out) const {
    const auto at = points;
    materials.call(&Material::appearance, at[&ShadingPoint::wo], out);
    for_each(count, [=](Lane i) {
        const Appearance found = out[i];
        out.set(i, at[i].material != ObjectId::none ? found : Appearance{});
    });
}

void Shading::pass_through(Clear clear, Lanes<Color> out) const {
    const auto at = points;
    const Lobe passing = clear == Clear::straight ? Lobe::straight : Lobe::straight | Lobe::transmission;
    materials.call(&Material::pass_through, at[&ShadingPoint::wo], out);
    for_each(count, [=](Lane i) {
        const Color found = out[i];
        const Color share = at[i].material != ObjectId::none ? found : Color(1);
        out.set(i, has(at[i].lobes, passing) ? share : Color(0));
    });
}

}  // namespace lucida
