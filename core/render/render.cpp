#include "render/render_state.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>

namespace lucida {
namespace {

/// Samples are summed in blocks of this many, so the bits of an image depend on it.
constexpr int samples_per_block = 16;
/// Enough that the few long paths at the end of a unit cost little.
constexpr int paths_per_unit = 16384;

/// By the film alone, for the same reason. Small films get small tiles, to keep many threads busy.
int tile_size(const View& view, bool preview) {
    const double pixels = static_cast<double>(view.size.width) * view.size.height;
    return pixels > (preview ? 1e4 : 1.5e6) ? 32 : pixels > 1e4 ? 16 : 8;
}

class ParallelPass final : public Pass {
public:
    ParallelPass(const RenderState& render, int number) : state(render) { index = number; }

    void parallel(int jobs, const std::function<void(Wave&, int)>& work) override {
        tbb::enumerable_thread_specific<WaveState> waves(std::cref(state.scene->data()), std::cref(state.view));
        tbb::parallel_for(0, jobs, [&](int job) {
            Wave wave(waves.local());
            const Wave::Scope scope(wave);
            work(wave, job);
        });
    }

private:
    const RenderState& state;
};

/// Where the pass ends that begins at `first`. Early passes are short, so that there is soon something to see.
int end_of_pass(const RenderState& state, int first) {
    if (const int length = state.view.integrator->samples_per_pass; length > 0) {
        return min((first / length + 1) * length, state.view.samples);
    }
    const int side = tile_size(state.view, state.preview);
    const int longest = paths_per_unit / (side * side);
    const int length = state.preview ? clamp(first / 4, 1, 4) : first == 0 ? samples_per_block : longest - first % longest;
    return first + min(length, state.view.samples - first);
}

}  // namespace

RenderState::RenderState(std::shared_ptr<const Scene> rendered, const RenderOptions& options)
    : scene(std::move(rendered)), view(scene->data(), options), preview(options.preview),
      tiles(view, tile_size(view, preview)), waves(std::cref(scene->data()), std::cref(view)) {}

std::unique_ptr<PassData> RenderState::begin_pass(int sample) const {
    if (view.integrator->samples_per_pass <= 0) return nullptr;
    ParallelPass pass(*this, sample / view.integrator->samples_per_pass);
    return view.integrator->begin_pass(pass);
}

Render::Render(std::shared_ptr<const Scene> scene, const RenderOptions& options)
    : state(std::make_unique<RenderState>(std::move(scene), options)) {}
Render::~Render() = default;

bool Render::run(const std::stop_token& stop, const std::function<void(const Progress&)>& report) {
    auto& tiles = state->tiles.list;
    const double total = static_cast<double>(state->tiles.sampled.width) * state->tiles.sampled.height * samples();
    auto last_count = std::chrono::steady_clock::now();
    const auto account = [&](WaveState* wave, const Work* work, int complete) {
        const std::scoped_lock lock(state->mutex);
        RenderStatistics& sums = state->statistics;
        const auto now = std::chrono::steady_clock::now();
        sums.seconds += std::chrono::duration<double>(now - std::exchange(last_count, now)).count();
        if (work != nullptr) {
            sums.samples += work->slots;
            sums.non_finite_samples += work->non_finite;
            sums.rays += std::exchange(wave->rays, 0);
            sums.shadow_rays += std::exchange(wave->shadow_rays, 0);
        }
        if (report) report({static_cast<double>(sums.samples) / total, complete, work == nullptr});
    };

    for (int first = std::ranges::min_element(tiles, {}, &Tiles::Tile::samples)->samples; first < samples();) {
        const int end = end_of_pass(*state, first);
        const std::unique_ptr<PassData> pass_data = state->begin_pass(first);
        std::atomic<std::size_t> next = 0;
        const auto work_on_tiles = [&](int /*worker*/) {
            WaveState& wave = state->waves.local();
            wave.pass_data = pass_data.get();
            for (std::size_t i = next++; i < tiles.size() && !stop.stop_requested(); i = next++) {
                if (tiles[i].samples >= end) continue;
                const Scratch::Scope scope(wave.scratch);
                Work work(wave, tiles[i].region, {tiles[i].samples, end}, samples_per_block, stop);
                if (!work.run()) return;
                state->tiles.fold(tiles[i], work, wave.scratch);
                tbb::this_task_arena::isolate([&] { account(&wave, &work, first); });
            }
        };
        tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), work_on_tiles, tbb::simple_partitioner());
        if (std::ranges::any_of(tiles, [end](const Tiles::Tile& tile) { return tile.samples < end; })) return false;
        account(nullptr, nullptr, first = end);
    }
    return true;
}

Image Render::image() const { return state->tiles.image(); }

RenderStatistics Render::statistics() const {
    const std::scoped_lock lock(state->mutex);
    return state->statistics;
}

Size Render::size() const { return state->view.size; }
Region Render::crop() const { return state->view.crop; }
int Render::samples() const { return state->view.samples; }
uint32_t Render::seed() const { return state->view.seed; }
NodePtr Render::camera() const { return state->view.camera_node; }

}  // namespace lucida
