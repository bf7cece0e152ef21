#include "guide/guide.h"
#include "render/wave_state.h"

namespace lucida {
namespace {

/// The weights of many steered bounces would multiply up to fireflies.
constexpr int steered_bounces = 4;

/// A glossy lobe turns with the viewer, so the same numbers would not lead the same way.
LUCIDA_KERNEL bool steers_bounce(Lobe lobes, int depth) {
    return depth + (has(lobes, Lobe::diffuse) ? 0 : steered_bounces) < steered_bounces;
}

void follow(const Guide& guide, Scratch& scratch, int count, const Crossroads& at, Lanes<Steering> out) {
    const Scratch::Scope scope(scratch);
    const auto cells = scratch.lanes<int>(count);
    const auto faint = scratch.lanes<float>(count);
    const auto guided = scratch.lanes<Flag>(count);
    const auto bounces = scratch.lanes<Flag>(count);
    for_each(count, [=, grid = guide.cells.grid](Lane i) { cells.set(i, grid.voxel_of(at.receivers[i])); });
    const uint16_t* const cell_at = guide.cells.cell_at.data();
    const float* const faint_light = guide.faint_light.data();
    for (int i = 0; i < padded(count); ++i) {
        const int cell = cell_at[cells.data[i]];
        cells.data[i] = cell;
        faint.data[i] = bits_of(faint_light[cell]);
    }
    for_each(count, [=, light_samples = guide.light_samples, choices = at.for_light[&Random::choice]](Lane i) {
        const bool wanted = at.samples[i].index >= Guide::first_sample;
        const float choice = choices[i];
        out.set(i, select(wanted, Steering{1, 1, light_samples, faint[i], choice}, {}));
        // The roulette takes the stratified number, of which the light needs only noise.
        choices.set(i, wanted ? unit_float(hash(bits_of(choice))) : choice);
        guided.set(i, wanted);
        bounces.set(i, steers_bounce(at.lobes[i], at.depths[i] + (wanted ? 0 : steered_bounces)));
    });
    if (!guide.for_light.empty()) {
        SquareWarp::apply(guide.for_light, scratch, count, cells, guided, at.for_light[&Random::direction],
                          out[&Steering::light_weight]);
    }
    if (!guide.for_bounce.empty()) {
        SquareWarp::apply(guide.for_bounce, scratch, count, cells, bounces, at.for_bounce[&Random::direction],
                          out[&Steering::bounce_weight]);
    }
}

}  // namespace

void Trial::begin(int slots) {
    visits.clear();
    latest.assign(slots, -1);
}

void Trial::visited(int count, const Crossroads& at) {
    for (int index = 0; index < count; ++index) {
        const Lane i = Lane::at(index);
        const int light_bin = has(at.lobes[i], Lobe::smooth) ? SquareWarp::bin_of(at.for_light[i].direction) : -1;
        const int bounce_bin =
            steers_bounce(at.lobes[i], at.depths[i]) ? SquareWarp::bin_of(at.for_bounce[i].direction) : -1;
        const int before = std::exchange(latest[at.samples[i].slot], static_cast<int>(visits.size()));
        visits.push_back({at.receivers[i], before, {light_bin}, {bounce_bin}});
    }
}

void Trial::added(uint32_t slot, Color light, Term term) {
    const float amount = luminance(light);
    if (latest[slot] < 0 || !(amount > 0 && amount < 1e15F)) return;
    Visit& visit = visits[latest[slot]];
    (term == Term::direct ? visit.direct : visit.bounce).light += amount;
}

std::span<const Trial::Visit> Trial::end() {
    for (std::size_t i = visits.size(); i-- > 0;) {
        const Visit& visit = visits[i];
        if (visit.before >= 0) visits[visit.before].bounce.light += visit.direct.light + visit.bounce.light;
    }
    return visits;
}

void steer(Wave& wave, int count, const Crossroads& at, Lanes<Steering> out) {
    WaveState& state = wave.internals();
    if (state.guide != nullptr) follow(*state.guide, state.scratch, count, at, out);
    if (state.trial != nullptr) state.trial->visited(count, at);
}

}  // namespace lucida
