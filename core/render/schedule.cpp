/// The order of work: passes over the image, in each of which threads take tile after tile.

#include "render/ledger.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace lucida {
namespace {

/// Enough that the few long paths at the end of a unit cost little.
constexpr int paths_per_unit = 16384;
/// A GPU takes many tiles at once, and runs dry at the end of each pass.
constexpr int longest_device_pass = 256;

class Schedule {
public:
    Schedule(RenderState& render, const Share& share, const std::stop_token& stop_token,
             const std::function<void(const Progress&)>& report)
        : state(render), ledger(render, share, report), tiles(share.tiles), stop(stop_token) {}

    bool run() {
        for (int first = ledger.fewest_samples(); first < most; first = ledger.fewest_samples()) {
            if (stop.stop_requested()) return false;
            prepare_pass(first);
            Sweep sweep{tiles, first, end_of_pass(first), stop};
            if (!prepare_guide(sweep.end)) return false;
            const int workers =
                state.accelerator ? state.accelerator->workers : tbb::this_task_arena::max_concurrency();
            const auto work = [&](int worker) {
                state.accelerator ? work_on_accelerator(ledger, sweep, worker) : work_on_cpu(ledger, sweep);
            };
            tbb::parallel_for(0, workers, work, tbb::simple_partitioner());
            if (ledger.fewest_samples() < sweep.end) return false;
            ledger.end_pass();
        }
        return true;
    }

private:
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

    RenderState& state;
    const Accumulation& sums = state.sums;
    Ledger ledger;
    int most = ledger.most;
    int pass_length = state.view.integrator->samples_per_pass;
    std::span<const int> tiles;
    const std::stop_token& stop;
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
