#include "render/fold.h"
#include "render/ledger.h"

namespace lucida {
namespace {

/// False if stopped.
bool render_unit(Ledger& ledger, WaveState& wave, Tile& tile, const Unit& unit, const std::stop_token& stop) {
    Accumulation& sums = ledger.state.sums;
    const Scratch::Scope scope(wave.scratch);
    Work work(wave, tile.region, {unit.first, unit.end}, stop);
    if (!work.run()) return false;
    if (sums.layout.has_splats) {
        SplatSums* const splats = unit.last == LastBlock::whole ? &sums.splats : sums.splats_cut_at(unit.end);
        if (splats != nullptr) add_splats(work, wave.view, wave.scratch, *splats);
    }
    ledger.advance(tile, unit, [&] { fold(work, wave.view, wave.scratch, sums, tile); });
    ledger.credit({static_cast<uint64_t>(work.slots), std::exchange(wave.rays, 0), std::exchange(wave.shadow_rays, 0),
                   static_cast<uint64_t>(work.non_finite)});
    return true;
}

}  // namespace

void work_on_cpu(Ledger& ledger, Sweep& sweep) {
    RenderState& state = ledger.state;
    WaveState& wave = state.waves.local();
    wave.guide = state.guide ? state.guide->get() : nullptr;
    wave.pass_data = state.pass_data.get();
    wave.filtered_outputs = state.sums.filtered;
    for (std::size_t i = sweep.next++; i < sweep.tiles.size() && !sweep.stop.stop_requested(); i = sweep.next++) {
        Tile& tile = state.sums.tiles[sweep.tiles[i]];
        while (tile.lacks(sweep.end) &&
               render_unit(ledger, wave, tile, ledger.next_unit(tile, sweep.end), sweep.stop)) {
        }
    }
}

}  // namespace lucida
