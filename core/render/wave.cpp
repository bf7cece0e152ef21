#include <lucida/render/direct_light.h>

#include "render/recorder.h"
#include "render/view.h"
#include "render/wave_state.h"

namespace lucida {
namespace {

/// A shadow ray that has crossed this many surfaces counts as blocked.
constexpr int most_crossings = 1024;

/// Follows shadow rays from surface to surface, each of which takes its share of the light.
void filter_light(WaveState& state, int count, Lanes<Ray> rays, Lanes<int> homes, Lanes<Color> shares, Clear clear) {
    Wave wave(state);
    // The surfaces on the way are no hits of the inspected path.
    Recorder* const recorder = std::exchange(state.recorder, nullptr);
    const auto hits = wave.lanes<Hit>(count);
    const auto surfaces = wave.lanes<Surface>(count);
    const auto random = wave.lanes<float>(count);
    const auto passed = wave.lanes<Color>(count);
    const auto goes_on = wave.lanes<Flag>(count);
    for (int crossing = 0; count > 0 && crossing < most_crossings; ++crossing) {
        const Wave::Scope scope(wave);
        trace(state.scene.world, state.scratch, Query::nearest, false, count, rays, hits);
        find_surfaces(state.scene.world, state.scratch, count, rays, hits, surfaces);
        for_each(count, [=](Lane i) {
            const Vec3 p = surfaces[i].position + rays[i].direction;
            random.set(i, unit_float(hash(bits_of(p.x), hash(bits_of(p.y), bits_of(p.z)))));
        });
        wave.shade(count, rays[&Ray::direction], surfaces, random).pass_through(clear, passed);
        for (int i = 0; i < count; ++i) {
            const bool crosses = hits[i].found();
            if (crosses) shares.set(homes[i], shares[homes[i]] * passed[i]);
            goes_on.set(i, crosses && !is_black(passed[i]));
            rays.set(i, onward(surfaces[i], rays[i]));
        }
        count = compact_lanes(count, goes_on, {rays, homes});
    }
    for (int i = 0; i < count; ++i) shares.set(homes[i], 0);
    state.recorder = recorder;
}

}  // namespace

Wave::Scope::Scope(Wave& wave) : Scope(wave.state) {}
Wave::Scope::Scope(WaveState& wave) : state(wave), mark(wave.scratch.mark()) {}
Wave::Scope::~Scope() { state.scratch.release(mark); }

Columns Wave::columns(int count, int width) { return state.scratch.columns(count, width); }
const SceneFacts& Wave::facts() const { return state.scene.facts; }
const PassData* Wave::pass_data() const { return state.pass_data; }
ObjectId Wave::camera_medium() const { return state.view.medium; }
const Object& Wave::object(ObjectId id) const { return *state.scene.table[id].object; }
bool Wave::inspected() const { return state.recorder != nullptr; }

int Wave::compact(int count, Lanes<Flag> keep, std::initializer_list<Columns> arrays) {
    return compact_lanes(count, keep, arrays);
}

void Wave::random(int count, Lanes<SampleId> samples, Lanes<Random> out) {
    const Scope scope(*this);
    const auto queries = lanes<SampleQuery>(count);
    const auto dimensions = samples[&SampleId::dimension];
    for_each(count, [=](Lane i) {
        const SampleId sample = samples[i];
        queries.set(i, {hash(sample.pixel + sample.dimension * 0x9e3779b9U), sample.index});
        dimensions.set(i, sample.dimension + 1);
    });
    call_alone(state.scratch, *state.view.sampler, &Sampler::sample, count, queries, out);
}

void Wave::trace(int count, Lanes<Ray> rays, Lanes<Hit> hits, Coherence coherence) {
    lucida::trace(state.scene.world, state.scratch, Query::nearest, coherence == Coherence::coherent, count, rays,
                  hits);
    state.rays += count;
    if (inspected()) state.recorder->traced(count, rays, hits);
}

void Wave::surfaces(int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Surface> out) {
    find_surfaces(state.scene.world, state.scratch, count, rays, hits, out);
    if (inspected()) state.recorder->met(count, rays);
}

void Wave::shadow(int count, Lanes<Ray> rays, Lanes<Color> light, Clear clear, Coherence coherence) {
    const Scope scope(*this);
    const World& world = state.scene.world;
    const auto lit = lanes<Ray>(count);
    const auto homes = lanes<int>(count);
    const auto marks = lanes<Flag>(count);
    for_each(count, [=](Lane i) {
        lit.set(i, rays[i]);
        homes.set(i, i.index());
        marks.set(i, !is_black(light[i]));
    });
    const int size = compact_lanes(count, marks, {lit, homes});
    const auto hits = lanes<Hit>(size);
    lucida::trace(world, state.scratch, Query::any, coherence == Coherence::coherent, size, lit, hits);
    state.shadow_rays += size;

    const auto shares = lanes<Color>(count);
    for_each(count, [=](Lane i) {
        shares.set(i, 1);
        marks.set(i, false);
    });
    for_each(size, [=](Lane i) { marks.set(i, hits[i].found()); });
    const bool may_pass =
        has(facts().lobes, Lobe::straight) || (clear == Clear::transmissive && state.scene.table.has_pass_through);
    for (const int i : marked_lanes(state.scratch, size, marks)) {
        const bool blocked = !may_pass || world.part_of(hits[i].instance, hits[i].primitive).blocks_light;
        if (blocked) shares.set(homes[i], 0);
        marks.set(i, !blocked);
    }
    if (may_pass) filter_light(state, compact_lanes(size, marks, {lit, homes}), lit, homes, shares, clear);
    if (inspected()) state.recorder->shadowed(count, rays, light, shares);
    for_each(count, [=](Lane i) {
        const Color through = light[i] * shares[i];
        light.set(i, is_black(shares[i]) ? Color(0) : through);
    });
}

}  // namespace lucida
