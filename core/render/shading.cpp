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

Shading Wave::shade(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces, Lanes<float> random) {
    const auto points = lanes<ShadingPoint>(count);
    {
        const Scope scope(*this);
        const auto facts = gather_facts(state, count, surfaces[&Surface::material]);
        for_each(count, [=](Lane i) { points.set(i, first_point(surfaces[i], -arrival[i], facts[i])); });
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

}  // namespace lucida
