/// Learns a Guide in rounds of trial paths, each steered by what the earlier ones found.

#include "film/regions.h"
#include "guide/guide.h"
#include "render/work.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lucida {
namespace {

using Bins = SquareWarp::Bins;
using Visits = std::span<const Trial::Visit>;

constexpr double most_pixels = 1 << 16;
constexpr int tile_side = 32;

Bins blurred(const Bins& bins) {
    constexpr int side = SquareWarp::side;
    const auto pass = [](const Bins& in) {
        Bins turned;
        for (int x = 0; x < side; ++x) {
            for (int y = 0; y < side; ++y) {
                turned[y * side + x] =
                    in[x * side + y] / 2 + (in[max(x - 1, 0) * side + y] + in[min(x + 1, side - 1) * side + y]) / 4;
            }
        }
        return turned;
    };
    return pass(pass(bins));
}

/// The light that one pair of numbers has brought, by cell and bin.
class Tally {
public:
    /// The warps follow the light up to the share `trust`, and half as far in a cell that has `doubt` finds.
    Tally(int cell_count, float most_trust, float finds_in_doubt)
        : cells(cell_count), trust(most_trust), doubt(finds_in_doubt) {}

    void add(int index, Trial::Outcome outcome) {
        if (outcome.bin < 0) return;
        Cell& cell = cells[index];
        ++cell.tries;
        if (outcome.light == 0) return;
        ++cell.finds;
        cell.light[outcome.bin] += outcome.light;
        cell.squares += square(outcome.light);
        score += outcome.light * cell.log_densities[outcome.bin];
    }

    std::vector<SquareWarp> make_warps() {
        std::vector<SquareWarp> warps(cells.size());
        tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
            Cell& cell = cells[i];
            const float sum = std::accumulate(cell.light.begin(), cell.light.end(), 1e-30F);
            // Kish's effective number of samples: one firefly makes a cell doubtful.
            const auto finds = static_cast<float>(double{sum} * sum / (cell.squares + 1e-60));
            const float share = cell.finds > 0 ? trust * finds / (finds + doubt) : 0;
            Bins densities = blurred(cell.light);
            for (float& bin : densities) bin = 1 - share + share * min(bin / sum, 1.0F) * std::tuple_size_v<Bins>;
            warps[i] = SquareWarp(densities);
            std::ranges::transform(densities, cell.log_densities.begin(), [](float bin) { return log(bin); });
        });
        score = 0;
        return warps;
    }

    float hit_rate(int index) const {
        return static_cast<float>(cells[index].finds + 1) / static_cast<float>(cells[index].tries + 1);
    }

    /// How well the latest warps foresaw the light found since: each find times the logarithm of its density.
    double score = 0;

private:
    struct Cell {
        Bins light{};
        Bins log_densities{};
        double squares = 0;
        int tries = 0;
        int finds = 0;
    };

    std::vector<Cell> cells;
    float trust;
    float doubt;
};

RenderOptions trial_options(const View& view, RenderOptions options) {
    const double shrink = std::sqrt(std::min(most_pixels / view.size.width / view.size.height, 1.0));
    const auto shrunk = [&](int pixels) { return max(static_cast<int>(pixels * shrink), 1); };
    options.size = {shrunk(view.size.width), shrunk(view.size.height)};
    options.crop.reset();
    options.layers.clear();
    options.for_denoising = false;
    // With the render's own numbers, the guide would favour the very paths that it is to weigh.
    options.seed = hash(view.seed, 1);
    return options;
}

class Trials {
public:
    Trials(const SceneData& scene, const View& full, const RenderOptions& options, const std::stop_token& stop_token)
        : view(scene, trial_options(full, options)), waves(std::cref(scene), std::cref(view)), stop(stop_token) {}

    /// Gives `take` the visits of each tile, in order.
    void run(int samples, const Guide* guide, const std::function<void(Visits)>& take) {
        const SampleRange range{taken, taken + samples};
        taken = range.end;
        const int columns = (view.size.width + tile_side - 1) / tile_side;
        const int tiles = columns * ((view.size.height + tile_side - 1) / tile_side);
        std::vector<Trial> trials(min(2 * thread_count(), tiles));
        const auto trial_of = [&](int tile) -> Trial& { return trials[tile % trials.size()]; };
        int next = 0;
        const auto hand_out = [&](tbb::flow_control& flow) {
            if (next == tiles || stop.stop_requested()) flow.stop();
            return next++;
        };
        const auto render = [&](int tile) {
            WaveState& wave = waves.local();
            const Scratch::Scope scope(wave.scratch);
            const Region square{tile % columns * tile_side, tile / columns * tile_side, tile_side, tile_side};
            Work work(wave, overlap(square, view.crop), range, stop);
            wave.guide = guide;
            wave.trial = &trial_of(tile);
            wave.trial->begin(work.slots);
            work.run();
            return tile;
        };
        using enum tbb::filter_mode;
        tbb::parallel_pipeline(
            trials.size(),
            tbb::make_filter<void, int>(serial_in_order, hand_out) & tbb::make_filter<int, int>(parallel, render) &
                tbb::make_filter<int, void>(serial_in_order, [&](int tile) { take(trial_of(tile).end()); }));
    }

private:
    View view;
    tbb::enumerable_thread_specific<WaveState> waves;
    const std::stop_token& stop;
    int taken = Guide::first_sample;
};

class Learner {
public:
    explicit Learner(Cells cells)
        : guide{std::move(cells)}, direct(guide.cells.count, 0.8F, 5), bounce(guide.cells.count, 0.65F, 30) {
        guide.faint_light.resize(guide.cells.count);
    }

    void take(Visits visits) {
        double light = 0;
        int paths = 0;
        for (const Trial::Visit& visit : visits) {
            const int cell = guide.cells.cell_of(visit.at);
            direct.add(cell, visit.direct);
            bounce.add(cell, visit.bounce);
            if (visit.before >= 0) continue;
            light += visit.direct.light + visit.bounce.light;
            ++paths;
        }
        all_light += light;
        if (light > 0) brightnesses.push_back(static_cast<float>(light / paths));
    }

    void begin_round() {
        guide.for_light = direct.make_warps();
        guide.for_bounce = bounce.make_warps();
        all_light = 0;
        brightnesses.clear();
    }

    /// Whether, going by this round, either warp scores at least `share` of what it must to pay for its time.
    bool pays(double share) const { return direct_pays(share) || bounce_pays(share); }

    Guide finish() && {
        guide.for_light = direct_pays(1) ? direct.make_warps() : std::vector<SquareWarp>{};
        guide.for_bounce = bounce_pays(1) ? bounce.make_warps() : std::vector<SquareWarp>{};
        guide.light_samples = guide.for_light.empty() ? 1 : 1.5F;
        // Going by a dim part of the picture, where added noise shows first.
        std::ranges::sort(brightnesses);
        const float faint = 0.3F * brightnesses[brightnesses.size() / 4];
        for (int cell = 0; cell < guide.cells.count; ++cell)
            guide.faint_light[cell] = faint / sqrt(direct.hit_rate(cell));
        return std::move(guide);
    }

    Guide guide;

private:
    // Measured: a warp costs a few percent, and one for lights also spoils more of the sampler's evenness.
    bool direct_pays(double share) const { return direct.score > share * 0.15 * all_light; }
    bool bounce_pays(double share) const { return bounce.score > share * 0.04 * all_light; }

    Tally direct;
    Tally bounce;
    double all_light = 0;
    std::vector<float> brightnesses;  ///< Of each tile that is not black.
};

}  // namespace

std::unique_ptr<const Guide> learn_guide(const SceneData& scene, const View& view, const RenderOptions& options,
                                         const std::stop_token& stop) {
    Trials trials(scene, view, options, stop);
    std::vector<Trial::Visit> first;
    trials.run(1, nullptr, [&](Visits visits) { first.insert(first.end(), visits.begin(), visits.end()); });
    if (first.empty()) return nullptr;
    std::vector<Receiver> places(first.size());
    std::ranges::transform(first, places.begin(), &Trial::Visit::at);
    Learner learner{Cells(places)};
    learner.take(first);

    for (const auto& [samples, share] : {std::pair{2, 0.5}, {5, 1.0}}) {
        learner.begin_round();
        trials.run(samples, &learner.guide, [&](Visits visits) { learner.take(visits); });
        if (stop.stop_requested() || !learner.pays(share)) return nullptr;
    }
    return std::make_unique<Guide>(std::move(learner).finish());
}

}  // namespace lucida
