/// Finds the material and the frame of each hit, through any wrappers.

#include "render/recorder.h"
#include "render/shading_point.h"
#include "render/wave_state.h"
#include "trace/table.h"

namespace lucida {
namespace {

Lanes<MaterialFacts> gather_facts(WaveState& wave, int count, Lanes<ObjectId> materials) {
    const auto facts = wave.scratch.lanes<MaterialFacts>(count);
    look_up(wave.scratch, count, materials, wave.scene.table.all_facts(), facts);
    return facts;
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
    for_each(size, [=](Lane i) { approaches.set(i, approach_of(points[i], surfaces[i], random[i])); });
    Wave(wave)
        .bind<Material>(size, points[&ShadingPoint::material], surfaces)
        .call(&Material::choose, approaches, choices);

    const auto facts = gather_facts(wave, size, {choices[&Choice::material]});
    for_each(size, [=](Lane i) {
        points.set(i, after_choice(points[i], choices[i], facts[i]));
        random.set(i, choices[i].random);
    });
    unwrap(wave, size, facts[&MaterialFacts::is_wrapper], surfaces, random, points);
    scatter_lanes(lanes, points, all_points);
}

}  // namespace

bool has_wrappers(const WaveState& wave) { return wave.scene.table.has_wrappers; }

Lanes<ShadingPoint> shading_points(WaveState& wave, int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces,
                                   Lanes<float> random) {
    const auto points = wave.scratch.lanes<ShadingPoint>(count);
    const Scratch::Scope scope(wave.scratch);
    const auto facts = gather_facts(wave, count, surfaces[&Surface::material]);
    for_each(count, [=](Lane i) { points.set(i, first_point(surfaces[i], -arrival[i], facts[i])); });
    if (has_wrappers(wave)) unwrap(wave, count, facts[&MaterialFacts::is_wrapper], surfaces, random, points);
    if (wave.recorder != nullptr) wave.recorder->shaded(count, arrival, surfaces);
    return points;
}

}  // namespace lucida
