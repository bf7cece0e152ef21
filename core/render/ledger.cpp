#include "render/ledger.h"

#include <tbb/task_arena.h>

#include <algorithm>

namespace lucida {
namespace {

int review_of(const Tile& tile) { return tile.next_review > 0 ? tile.next_review : Allotter::first_review; }

}  // namespace

void copy_settled(const Accumulation& sums, const Tile& tile, std::span<float> out) {
    const std::span<const float> record =
        tile.settled < tile.samples ? std::span<const float>(tile.settled_record) : sums.record(tile);
    if (record.data() != out.data()) std::fill(std::ranges::copy(record, out.begin()).out, out.end(), 0.0F);
}

Ledger::Ledger(RenderState& render, const Share& share, const std::function<void(const Progress&)>& reporter)
    : state(render), most(min(share.samples, render.view.samples)), tiles(share.tiles), report(reporter) {
    for (const int index : tiles) count(sums.tiles[index], sums.tiles[index].pixels());
}

int Ledger::fewest_samples() const {
    int fewest = most;
    for (const int index : tiles) {
        if (sums.tiles[index].lacks(most)) fewest = min(fewest, sums.tiles[index].samples);
    }
    return fewest;
}

/// The last count up to `samples` at which every render of this scene ends a block.
int Ledger::settled_by(int samples) const {
    if (state.options.preview || !(state.options.extendable || state.options.hurried)) return samples;
    const int pass_length = state.view.integrator->samples_per_pass;
    return samples - min(samples % samples_per_block, pass_length > 0 ? samples % pass_length : samples);
}

Unit Ledger::next_unit(const Tile& tile, int end) const {
    if (state.allotter) end = min(end, review_of(tile));
    if (settled_by(end) > tile.settled) end = settled_by(end);
    return {tile.settled, end, settled_by(end) == end ? LastBlock::whole : LastBlock::cut_short};
}

void Ledger::advance(Tile& tile, const Unit& unit, const std::function<void()>& add) {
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
            take_unfiltered_outputs(state.scene->data().world, state.view, state.ids.get(), state.waves.local().scratch,
                                    sums, tile);
        }
        if (state.allotter && unit.end == review_of(tile)) state.allotter->review(sums, tile);
    }
    const std::scoped_lock lock(state.mutex);
    count(before, -tile.pixels());
    count(tile, tile.pixels());
}

void Ledger::credit(const RenderStatistics& made) {
    const std::scoped_lock lock(state.mutex);
    state.statistics.samples += made.samples;
    state.statistics.non_finite_samples += made.non_finite_samples;
    state.statistics.rays += made.rays;
    state.statistics.shadow_rays += made.shadow_rays;
    tell(false);
}

void Ledger::count(const TileProgress& tile, int64_t pixels) {
    done += pixels * min(tile.samples, most);
    total += pixels * tile.goal(most);
}

void Ledger::tell(bool pass_ended) {
    const auto now = std::chrono::steady_clock::now();
    state.statistics.seconds += std::chrono::duration<double>(now - std::exchange(last_told, now)).count();
    const Progress progress{static_cast<double>(done) / static_cast<double>(total), complete, pass_ended};
    if (report) tbb::this_task_arena::isolate([&] { report(progress); });
}

void Ledger::end_pass() {
    const std::scoped_lock lock(state.mutex);
    complete = fewest_samples();
    tell(true);
}

}  // namespace lucida
