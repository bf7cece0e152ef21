#include "render/ledger.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace lucida {
namespace {

/// False if stopped.
bool render_batch(Ledger& ledger, int worker, std::span<const Tile* const> batch, const Unit& unit,
                  const std::stop_token& stop) {
    Accumulation& sums = ledger.state.sums;
    const std::size_t length = sums.record(*batch.front()).size();
    std::vector<float> records(batch.size() * length);
    const auto record_of = [&](std::size_t i) { return std::span(records).subspan(i * length, length); };
    for (std::size_t i = 0; i < batch.size(); ++i) copy_settled(sums, *batch[i], record_of(i));
    const auto made = ledger.state.accelerator->render(worker, {batch, {unit.first, unit.end}, records}, stop);
    if (!made) return false;
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, batch.size(), [&](std::size_t i) {
            Tile& tile = sums.tiles[batch[i]->index];
            ledger.advance(tile, unit, [&] { std::ranges::copy(record_of(i), sums.record(tile).begin()); });
        });
    });
    ledger.credit(*made);
    return true;
}

}  // namespace

void work_on_accelerator(Ledger& ledger, Sweep& sweep, int worker) {
    const Accumulation& sums = ledger.state.sums;
    const Accelerator& device = *ledger.state.accelerator;
    // Each worker takes the same number of equal shares, so that all end together.
    const std::size_t tile_samples = std::size_t{1} * sums.layout.tile_size * sums.layout.tile_size *
                                     (sweep.end - sweep.first + samples_per_block - 1);
    const std::size_t round = std::max<std::size_t>(device.good_samples / tile_samples, 1) * device.workers;
    const std::size_t shares = (sweep.tiles.size() + round - 1) / round * device.workers;
    for (std::size_t share = sweep.next++; share < shares; share = sweep.next++) {
        for (bool lacking = true; lacking;) {
            std::map<Unit, std::vector<const Tile*>> alike;
            // Spread over the image, so that the shares cost the same.
            for (std::size_t i = share; i < sweep.tiles.size(); i += shares) {
                const Tile& tile = sums.tiles[sweep.tiles[i]];
                if (tile.lacks(sweep.end)) alike[ledger.next_unit(tile, sweep.end)].push_back(&tile);
            }
            lacking = !alike.empty();
            for (const auto& [unit, batch] : alike) {
                if (!render_batch(ledger, worker, batch, unit, sweep.stop)) return;
            }
        }
    }
}

}  // namespace lucida
