/// The order of work: passes over the image, in each of which threads take tile after tile.

#include "render/fold.h"
#include "render/render_state.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>

namespace lucida {
namespace {

/// Enough that the few long paths at the end of a unit cost little.
constexpr int paths_per_unit = 16384;

class Schedule {
public:
    Schedule(RenderState& render, const Share& share, const std::stop_token& stop_token,
             const std::function<void(const Progress&)>& reporter)
        : state(render),
          sums(render.sums),
          tiles(share.tiles),
          most(min(share.samples, render.view.samples)),
          pass_length(render.view.integrator->samples_per_pass),
          stop(stop_token),
          report(reporter) {
        for (const int index : tiles) count(sums.tiles[index], sums.tiles[index].pixels());
    }

    bool run() {
        for (int first = fewest_samples(); first < most;) {
            if (stop.stop_requested()) return false;
            prepare_pass(first);
            const int end = end_of_pass(first);
            std::atomic<std::size_t> next = 0;
            const auto work_on_tiles = [&](int /*worker*/) {
                WaveState& wave = state.waves.local();
                wave.pass_data = state.pass_data.get();
                wave.filtered_outputs = sums.filtered;
                for (std::size_t i = next++; i < tiles.size() && !stop.stop_requested(); i = next++) {
                    Tile& tile = sums.tiles[tiles[i]];
                    while (tile.lacks(end) && render_unit(wave, tile, end, first)) {
                    }
                }
            };
            tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), work_on_tiles, tbb::simple_partitioner());
            first = fewest_samples();
            if (first < end) return false;
            const std::scoped_lock lock(state.mutex);
            tell(first, true);
        }
        return true;
    }

private:
    /// Among the tiles that need more.
    int fewest_samples() const {
        int fewest = most;
        for (const int index : tiles) {
            if (sums.tiles[index].lacks(most)) fewest = min(fewest, sums.tiles[index].samples);
        }
        return fewest;
    }

    void prepare_pass(int first) {
        if (state.options.noise > 0 && !state.allotter) {
            state.allotter.emplace(state.scene->data(), state.view, sums, state.options.noise);
        }
        if (pass_length <= 0 || first / pass_length == state.pass_index) return;
        state.pass_index = -1;
        state.pass_data.reset();
        state.pass_data = state.begin_pass(first);
        state.pass_index = first / pass_length;
    }

    /// Early passes are short, so that there is soon something to see.
    int end_of_pass(int first) const {
        const auto next_multiple = [&](int step) { return first + min(step - first % step, most - first); };
        if (pass_length > 0) return next_multiple(pass_length);
        if (state.options.preview) return first + min(clamp(first / 4, 1, 4), most - first);
        if (state.options.hurried && first < 4) return next_multiple(first == 0 ? 1 : 4);
        const int opening = state.allotter ? Allotter::first_review : samples_per_block;
        return next_multiple(first < opening ? opening
                                             : paths_per_unit / (sums.layout.tile_size * sums.layout.tile_size));
    }

    /// The last count up to `samples` at which every render of this scene ends a block.
    int settled_by(int samples) const {
        if (state.options.preview || !(state.options.extendable || state.options.hurried)) return samples;
        return samples - min(samples % samples_per_block, pass_length > 0 ? samples % pass_length : samples);
    }

    /// Renders towards `end` as far as one unit may go. False if stopped.
    bool render_unit(WaveState& wave, Tile& tile, int end, int complete) {
        const int review = tile.next_review > 0 ? tile.next_review : Allotter::first_review;
        if (state.allotter) end = min(end, review);
        if (settled_by(end) > tile.settled) end = settled_by(end);
        const LastBlock last = settled_by(end) == end ? LastBlock::whole : LastBlock::cut_short;

        const Scratch::Scope scope(wave.scratch);
        Work work(wave, tile.region, {tile.settled, end}, stop);
        if (!work.run()) return false;
        const TileProgress before = tile;
        if (sums.layout.has_splats) {
            SplatSums* const splats = last == LastBlock::whole ? &sums.splats : sums.splats_cut_at(end);
            if (splats != nullptr) add_splats(work, state.view, wave.scratch, *splats);
        }
        {
            const std::scoped_lock lock(tile.mutex);
            fold(work, last, state.view, wave.scratch, sums, tile);
            if (work.range.first == 0 && !sums.unfiltered.empty()) {
                take_unfiltered_outputs(wave.scene.world, state.view, state.ids.get(), wave.scratch, sums, tile);
            }
            if (state.allotter && end == review) state.allotter->review(sums, tile);
        }

        const std::scoped_lock lock(state.mutex);
        count(before, -tile.pixels());
        count(tile, tile.pixels());
        state.statistics.samples += work.slots;
        state.statistics.non_finite_samples += work.non_finite;
        state.statistics.rays += std::exchange(wave.rays, 0);
        state.statistics.shadow_rays += std::exchange(wave.shadow_rays, 0);
        tell(complete, false);
        return true;
    }

    void count(const TileProgress& tile, int64_t pixels) {
        done += pixels * min(tile.samples, most);
        total += pixels * tile.goal(most);
    }

    void tell(int complete, bool pass_ended) {
        const auto now = std::chrono::steady_clock::now();
        state.statistics.seconds += std::chrono::duration<double>(now - std::exchange(last_told, now)).count();
        const Progress progress{static_cast<double>(done) / static_cast<double>(total), complete, pass_ended};
        if (report) tbb::this_task_arena::isolate([&] { report(progress); });
    }

    RenderState& state;
    Accumulation& sums;
    std::span<const int> tiles;
    int most;
    int pass_length;
    const std::stop_token& stop;
    const std::function<void(const Progress&)>& report;
    int64_t done = 0;
    int64_t total = 0;
    std::chrono::steady_clock::time_point last_told = std::chrono::steady_clock::now();
};

}  // namespace

int tile_size(const View& view, const RenderOptions& options) {
    // Small tiles keep many threads busy on a small film, and let adaptive sampling follow the picture.
    const double pixels = static_cast<double>(view.size.width) * view.size.height;
    if (options.noise > 0) return pixels > 1.5e6 ? 16 : 8;
    return pixels > (options.preview ? 1e4 : 1.5e6) ? 32 : pixels > 1e4 ? 16 : 8;
}

bool run_passes(RenderState& state, const Share& share, const std::stop_token& stop,
                const std::function<void(const Progress&)>& report) {
    return Schedule(state, share, stop, report).run();
}

}  // namespace lucida
