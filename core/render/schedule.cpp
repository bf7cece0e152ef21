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
/// A GPU takes many tiles at once, and runs dry at the end of each pass.
constexpr int longest_device_pass = 256;

enum class LastBlock {
    whole,
    cut_short,  ///< It can be taken back, to be rendered again with more samples.
};

/// What a tile is to be given next. It begins at the tile's settled samples.
struct Unit {
    int first = 0;
    int end = 0;
    LastBlock last = LastBlock::whole;

    friend auto operator<=>(const Unit&, const Unit&) = default;
};

/// The tile's record without a block that was cut short.
void copy_settled(const Accumulation& sums, const Tile& tile, std::span<float> out) {
    const std::span<const float> record =
        tile.settled < tile.samples ? std::span<const float>(tile.settled_record) : sums.record(tile);
    if (record.data() != out.data()) std::fill(std::ranges::copy(record, out.begin()).out, out.end(), 0.0F);
}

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
            if (!prepare_guide(end)) return false;
            complete = first;
            next_tile = 0;
            const int workers =
                state.accelerator ? state.accelerator->workers : tbb::this_task_arena::max_concurrency();
            const auto work = [&](int worker) { state.accelerator ? work_on_device(worker, end) : work_here(end); };
            tbb::parallel_for(0, workers, work, tbb::simple_partitioner());
            first = fewest_samples();
            if (first < end) return false;
            const std::scoped_lock lock(state.mutex);
            complete = first;
            tell(true);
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

    /// False if stopped.
    bool prepare_guide(int end) {
        const bool wanted = state.view.integrator->guided && state.options.may_guide && !state.accelerator;
        if (!wanted || state.guide || end <= Guide::first_sample) return true;
        auto guide = learn_guide(state.scene->data(), state.view, state.options, stop);
        if (!stop.stop_requested()) state.guide = std::move(guide);
        return state.guide.has_value();
    }

    /// Early passes are short, so that there is soon something to see.
    int end_of_pass(int first) const {
        const auto next_multiple = [&](int step) { return first + min(step - first % step, most - first); };
        if (pass_length > 0) return next_multiple(pass_length);
        if (state.options.preview) return first + min(clamp(first / 4, 1, 4), most - first);
        if (state.options.hurried && first < 4) return next_multiple(first == 0 ? 1 : 4);
        const int opening = state.allotter ? Allotter::first_review : samples_per_block;
        if (state.accelerator && first >= opening)
            return next_multiple(first < samples_for_layers ? samples_for_layers : longest_device_pass);
        return next_multiple(first < opening ? opening
                                             : paths_per_unit / (sums.layout.tile_size * sums.layout.tile_size));
    }

    /// The last count up to `samples` at which every render of this scene ends a block.
    int settled_by(int samples) const {
        if (state.options.preview || !(state.options.extendable || state.options.hurried)) return samples;
        return samples - min(samples % samples_per_block, pass_length > 0 ? samples % pass_length : samples);
    }

    static int review_of(const Tile& tile) { return tile.next_review > 0 ? tile.next_review : Allotter::first_review; }

    /// Towards `end`, as far as one unit may go.
    Unit next_unit(const Tile& tile, int end) const {
        if (state.allotter) end = min(end, review_of(tile));
        if (settled_by(end) > tile.settled) end = settled_by(end);
        return {tile.settled, end, settled_by(end) == end ? LastBlock::whole : LastBlock::cut_short};
    }

    void work_here(int end) {
        WaveState& wave = state.waves.local();
        wave.guide = state.guide ? state.guide->get() : nullptr;
        wave.pass_data = state.pass_data.get();
        wave.filtered_outputs = sums.filtered;
        for (std::size_t i = next_tile++; i < tiles.size() && !stop.stop_requested(); i = next_tile++) {
            Tile& tile = sums.tiles[tiles[i]];
            while (tile.lacks(end) && render_here(wave, tile, next_unit(tile, end))) {
            }
        }
    }

    /// False if stopped.
    bool render_here(WaveState& wave, Tile& tile, const Unit& unit) {
        const Scratch::Scope scope(wave.scratch);
        Work work(wave, tile.region, {unit.first, unit.end}, stop);
        if (!work.run()) return false;
        if (sums.layout.has_splats) {
            SplatSums* const splats = unit.last == LastBlock::whole ? &sums.splats : sums.splats_cut_at(unit.end);
            if (splats != nullptr) add_splats(work, state.view, wave.scratch, *splats);
        }
        advance(tile, unit, [&] { fold(work, state.view, wave.scratch, sums, tile); });
        credit({static_cast<uint64_t>(work.slots), std::exchange(wave.rays, 0), std::exchange(wave.shadow_rays, 0),
                static_cast<uint64_t>(work.non_finite)});
        return true;
    }

    void work_on_device(int worker, int end) {
        const Accelerator& device = *state.accelerator;
        // Each worker takes the same number of equal shares, so that all end together.
        const std::size_t tile_samples =
            std::size_t{1} * sums.layout.tile_size * sums.layout.tile_size * (end - complete + samples_per_block - 1);
        const std::size_t round = std::max<std::size_t>(device.good_samples / tile_samples, 1) * device.workers;
        const std::size_t shares = (tiles.size() + round - 1) / round * device.workers;
        for (std::size_t share = next_tile++; share < shares; share = next_tile++) {
            for (bool lacking = true; lacking;) {
                std::map<Unit, std::vector<const Tile*>> alike;
                // Spread over the image, so that the shares cost the same.
                for (std::size_t i = share; i < tiles.size(); i += shares) {
                    const Tile& tile = sums.tiles[tiles[i]];
                    if (tile.lacks(end)) alike[next_unit(tile, end)].push_back(&tile);
                }
                lacking = !alike.empty();
                for (const auto& [unit, batch] : alike) {
                    if (!render_on_device(worker, batch, unit)) return;
                }
            }
        }
    }

    /// False if stopped.
    bool render_on_device(int worker, std::span<const Tile* const> batch, const Unit& unit) {
        const std::size_t length = sums.record(*batch.front()).size();
        std::vector<float> records(batch.size() * length);
        const auto record_of = [&](std::size_t i) { return std::span(records).subspan(i * length, length); };
        for (std::size_t i = 0; i < batch.size(); ++i) copy_settled(sums, *batch[i], record_of(i));
        const auto made = state.accelerator->render(worker, {batch, {unit.first, unit.end}, records}, stop);
        if (!made) return false;
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, batch.size(), [&](std::size_t i) {
                Tile& tile = sums.tiles[batch[i]->index];
                advance(tile, unit, [&] { std::ranges::copy(record_of(i), sums.record(tile).begin()); });
            });
        });
        credit(*made);
        return true;
    }

    /// `add` adds the unit's samples to the tile's record.
    template <class Add>
    void advance(Tile& tile, const Unit& unit, const Add& add) {
        const TileProgress before = tile;
        {
            const std::scoped_lock lock(tile.mutex);
            const std::span<float> record = sums.record(tile);
            copy_settled(sums, tile, record);
            const bool revocable = unit.last == LastBlock::cut_short && tile.settled > 0;
            tile.settled_record = revocable ? std::vector(record.begin(), record.end()) : std::vector<float>();
            add();
            tile.samples = unit.end;
            if (unit.last == LastBlock::whole) tile.settled = unit.end;
            if (unit.first == 0 && !sums.unfiltered.empty()) {
                take_unfiltered_outputs(state.scene->data().world, state.view, state.ids.get(),
                                        state.waves.local().scratch, sums, tile);
            }
            if (state.allotter && unit.end == review_of(tile)) state.allotter->review(sums, tile);
        }
        const std::scoped_lock lock(state.mutex);
        count(before, -tile.pixels());
        count(tile, tile.pixels());
    }

    void credit(const RenderStatistics& made) {
        const std::scoped_lock lock(state.mutex);
        state.statistics.samples += made.samples;
        state.statistics.non_finite_samples += made.non_finite_samples;
        state.statistics.rays += made.rays;
        state.statistics.shadow_rays += made.shadow_rays;
        tell(false);
    }

    void count(const TileProgress& tile, int64_t pixels) {
        done += pixels * min(tile.samples, most);
        total += pixels * tile.goal(most);
    }

    void tell(bool pass_ended) {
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
    int complete = 0;  ///< The samples that every tile had when the pass began.
    std::atomic<std::size_t> next_tile = 0;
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
