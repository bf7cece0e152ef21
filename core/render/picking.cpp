/// What a render can tell about single pixels.

#include "render/recorder.h"
#include "render/render_state.h"

#include <tbb/parallel_for.h>

namespace lucida {
namespace {

/// Looks at `place(i)`, and passes each Pick to `take(i, pick)`.
template <class Place, class Take>
void look(const RenderState& render, Scratch& scratch, int count, const Place& place, const Take& take) {
    const Scratch::Scope scope(scratch);
    const World& world = render.scene->data().world;
    const auto places = scratch.lanes<Vec2>(count);
    for (int i = 0; i < count; ++i) places.set(i, place(i));
    const Sight sight = look_at_places(world, render.view, scratch, count, places);
    for (int i = 0; i < count; ++i) take(i, pick_of(world, sight.hits[i], sight.surfaces[i]));
}

}  // namespace

std::optional<Pick> Render::pick(Vec2 pixel) const {
    Scratch scratch;
    Pick found;
    look(
        *state, scratch, 1, [&](int /*lane*/) { return pixel; }, [&](int /*lane*/, const Pick& pick) { found = pick; });
    return found.object < 0 ? std::nullopt : std::optional(found);
}

std::vector<Pick> Render::pick_map() const {
    constexpr int band = 4;
    const Region region = crop();
    std::vector<Pick> picks(static_cast<std::size_t>(region.width) * region.height);
    tbb::enumerable_thread_specific<Scratch> scratches;
    tbb::parallel_for(0, region.height, band, [&](int top) {
        // Lanes run down each column of a band of rows, so that a block of them is a square.
        const int rows = min(band, region.height - top);
        look(
            *state, scratches.local(), rows * region.width,
            [&](int i) {
                const int x = region.x + i / rows;
                return Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(region.y + top + i % rows) + 0.5F};
            },
            [&](int i, const Pick& pick) {
                picks[static_cast<std::size_t>(top + i % rows) * region.width + i / rows] = pick;
            });
    });
    return picks;
}

std::vector<InspectedRay> Render::inspect(int x, int y, int sample) const {
    if (x < 0 || y < 0 || x >= size().width || y >= size().height || sample < 0) return {};
    const std::unique_ptr<PassData> pass_data = state->begin_pass(sample);
    WaveState wave(state->scene->data(), state->view);
    Recorder recorder(wave);
    wave.recorder = &recorder;
    wave.pass_data = pass_data.get();
    Work(wave, {x, y, 1, 1}, {sample, sample + 1}).run();
    return std::move(recorder.records);
}

}  // namespace lucida
