/// The light that rays find by themselves.

#include "light/sampling.h"

namespace lucida {
namespace {

void piece_densities(Scratch& scratch, const PlacedPieces& pieces, Lanes<Receiver> from, Lanes<Surface> at,
                     Lanes<float> out) {
    const auto local = scratch.lanes<PointPair>(pieces.count);
    for_each(pieces.count, [=](Lane i) {
        const Affine map = pieces.to_world[i];
        local.set(i, {map.inverse_point(from[i].position), map.inverse_point(at[i].position)});
    });
    pieces.primitive->pdf_toward({pieces.count, local, out, pieces.parameters});
    for_each(pieces.count,
             [=](Lane i) { out.set(i, piece_density(pieces.to_world[i], out[i], from[i].position, at[i])); });
}

/// All lanes are on surfaces that have lights.
void surface_emission(WaveState& wave, int count, Lanes<Ray> rays, Lanes<Surface> at, Lanes<Receiver> from,
                      LightChoice choice, Lanes<Emission> out) {
    Scratch& scratch = wave.scratch;
    const LightSet& lights = wave.scene.lights;
    const auto picks = scratch.lanes<LightPick>(count);
    for (int i = 0; i < count; ++i) {
        picks.set(i, {LightSet::emitter_of(wave.scene.world, at[i].instance, at[i].primitive),
                      choice == LightChoice::one ? lights.shares[0] : 1});
    }
    if (choice == LightChoice::one) lights.tree.weigh(scratch, count, from, picks);

    const auto densities = scratch.lanes<float>(count);
    if (lights.has_triangles) {
        const auto emitters = gather_emitters(wave, count, picks[&LightPick::emitter], rays[&Ray::time]);
        for_each(count, [=](Lane i) {
            densities.set(
                i, TriangleLight::of(emitters[i], from[i].position).pdf(length(at[i].position - from[i].position)));
        });
    }
    if (lights.has_pieces) {
        for_each_piece_group(wave.scene.world, scratch, count, at[&Surface::instance], at[&Surface::primitive],
                             rays[&Ray::time], [&](LaneList lanes, const PlacedPieces& pieces) {
                                 if (pieces.count == count)
                                     return piece_densities(scratch, pieces, from, at, densities);
                                 const auto found = scratch.lanes<float>(pieces.count);
                                 piece_densities(scratch, pieces, gathered(scratch, lanes, from),
                                                 gathered(scratch, lanes, at), found);
                                 scatter_lanes(lanes, found, densities);
                             });
    }

    const auto samples = scratch.lanes<LightSample>(count);
    const auto radiance = scratch.lanes<Color>(count);
    for_each(count, [=](Lane i) { samples.set(i, sample_met(rays[i], at[i], densities[i])); });
    Wave(wave).bind<Light>(count, at[&Surface::light], at).call(&Light::radiance, samples, radiance);
    for_each(count, [=](Lane i) { out.set(i, emission_of(samples[i], picks[i].probability, radiance[i])); });
}

void environment_emission(WaveState& wave, int count, Lanes<Vec3> directions, LightChoice choice, Lanes<Emission> out) {
    Scratch& scratch = wave.scratch;
    const LightSet& lights = wave.scene.lights;
    const auto emitters = same_in_all(scratch, lights.emitters[lights.environment]);
    const auto points = scratch.lanes<LightPoint>(count);
    const auto radiance = scratch.lanes<Color>(count);

    Wave(wave)
        .bind<Light>(count, emitters[&Emitter::light])
        .call(&Light::locate, directions, points[&LightPoint::sample]);
    evaluate_lights(wave, count, emitters, points, radiance);
    const float share = choice == LightChoice::one ? lights.share_of(lights.environment) : 1;
    for_each(count, [=](Lane i) { out.set(i, {radiance[i], points[i].sample.pdf * share}); });
}

}  // namespace

void Wave::emitted(int count, Lanes<Ray> rays, Lanes<Surface> surfaces, Lanes<Receiver> from, Lanes<Emission> out,
                   LightChoice choice) {
    Scratch& scratch = state.scratch;
    const Scratch::Scope scope(scratch);
    for_each(count, [=](Lane i) { out.set(i, {}); });
    const auto fill = [&](LaneList chosen, const auto& find) {
        if (chosen.empty()) return;
        const auto found = lanes<Emission>(static_cast<int>(chosen.size()));
        find(static_cast<int>(chosen.size()), found);
        scatter_lanes(chosen, found, out);
    };

    const LaneList glowing = marked_lanes(scratch, count, surfaces[&Surface::light]);
    fill(glowing, [&](int size, Lanes<Emission> found) {
        surface_emission(state, size, gathered(scratch, glowing, rays), gathered(scratch, glowing, surfaces),
                         gathered(scratch, glowing, from), choice, found);
    });
    if (!facts().has_environment) return;
    const auto missed = lanes<Flag>(count);
    for_each(count, [=](Lane i) { missed.set(i, surfaces[i].primitive == no_index && rays[i].t_max > 0); });
    const LaneList escaped = marked_lanes(scratch, count, missed);
    fill(escaped, [&](int size, Lanes<Emission> found) {
        environment_emission(state, size, gathered(scratch, escaped, rays[&Ray::direction]), choice, found);
    });
}

}  // namespace lucida
