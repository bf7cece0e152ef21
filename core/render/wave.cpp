#include "render/recorder.h"
#include "render/sample_steps.h"
#include "render/view.h"
#include "render/wave_state.h"
#include "steps/steps.h"

namespace lucida {

Wave::Scope::Scope(Wave& wave) : Scope(wave.state) {}
Wave::Scope::Scope(WaveState& wave) : state(wave), mark(wave.scratch.mark()) {}
Wave::Scope::~Scope() { state.scratch.release(mark); }

Columns Wave::columns(int count, int width) { return state.scratch.columns(count, width); }
const SceneFacts& Wave::facts() const { return state.scene.facts; }
const PassData* Wave::pass_data() const { return state.pass_data; }
ObjectId Wave::camera_medium() const { return state.view.medium; }
const Object& Wave::object(ObjectId id) const { return *state.scene.table[id].object; }
bool Wave::inspected() const { return state.recorder != nullptr; }

bool Wave::medium_extents(int count, Lanes<ObjectId> media, Lanes<MediumExtent> out) {
    for_each(count, [=](Lane i) { out.set(i, {}); });
    bool any_varies = false;
    for (int i = 0; i < count; ++i) {
        if (media[i] == ObjectId::none) continue;
        const MediumExtent& extent = static_cast<const Medium&>(object(media[i])).extent;
        out.set(i, extent);
        any_varies |= extent.majorant > 0;
    }
    return any_varies;
}

int Wave::compact(int count, Lanes<Flag> keep, std::initializer_list<Columns> arrays) {
    return compact_lanes(count, keep, arrays);
}

void Wave::random(int count, Lanes<SampleId> samples, Lanes<Random> out) {
    const Scope scope(*this);
    const auto queries = lanes<SampleQuery>(count);
    const auto dimensions = samples[&SampleId::dimension];
    for_each(count, [=](Lane i) {
        const SampleId sample = samples[i];
        queries.set(i, query_of(sample));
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

    // Only the inspector needs the shares apart from the light.
    const Lanes<Color> shares = inspected() ? lanes<Color>(count) : light;
    if (inspected()) for_each(count, [=](Lane i) { shares.set(i, 1); });
    for_each(size, [=](Lane i) { marks.set(i, hits[i].found()); });
    const bool may_pass = state.scene.may_pass(clear);
    for (const int i : marked_lanes(state.scratch, size, marks)) {
        const bool blocked = !may_pass || world.part_of(hits[i].instance, hits[i].primitive).blocks_light;
        if (blocked) shares.set(homes[i], 0);
        marks.set(i, !blocked);
    }
    if (may_pass) filter_light(*this, compact_lanes(size, marks, {lit, homes}), lit, homes, shares, clear);
    if (!inspected()) return;
    state.recorder->shadowed(count, rays, light, shares);
    for_each(count, [=](Lane i) {
        const Color through = light[i] * shares[i];
        light.set(i, is_black(shares[i]) ? Color(0) : through);
    });
}

}  // namespace lucida
