#include "render/tile_dealer.h"

#include <lucida/render/binary.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace lucida::cli {
namespace {

/// Long enough that messages cost little, short enough that a signal loses little.
constexpr double task_seconds = 0.5;
constexpr double shortest_task_seconds = 0.02;

void add(RenderStatistics& sum, const RenderStatistics& now, const RenderStatistics& before = {}) {
    sum.samples += now.samples - before.samples;
    sum.rays += now.rays - before.rays;
    sum.shadow_rays += now.shadow_rays - before.shadow_rays;
    sum.non_finite_samples += now.non_finite_samples - before.non_finite_samples;
}

}  // namespace

std::optional<std::string> render_tiles(Render& render, const std::string& task, const std::stop_token& stop) {
    std::istringstream in(task);
    Share share{std::vector<int>(get<std::size_t>(in)), get<int>(in)};
    get_array(in, std::span(share.tiles));
    render.sums().read(in);
    render.sums().clear_splats();

    const RenderStatistics before = render.statistics();
    if (!render.run(share, stop)) return std::nullopt;
    RenderStatistics spent;
    add(spent, render.statistics(), before);
    std::ostringstream out;
    put(out, spent);
    render.sums().write(out, share.tiles, true);
    return std::move(out).str();
}

TileDealer::TileDealer(Crew& ranks, Job& image, int threads_a_rank)
    : crew(ranks),
      job(image),
      sums(job.render.sums()),
      threads(threads_a_rank),
      tiles(job.label.shard.tiles_of(sums)),
      hands(crew.size()) {}

bool TileDealer::run(const std::stop_token& stop, const Report& report) {
    const Stopwatch clock;
    // Only now has any checkpoint been read.
    if (!std::exchange(started, true)) {
        for (const int tile : tiles) put_back(tile);
        survey();
    }
    const auto is_done = [&] { return waiting.empty() && !crew.is_busy(); };
    while (!is_done() && !stop.stop_requested()) {
        if (const auto rank = crew.idle_rank(); rank && !waiting.empty()) {
            deal(*rank);
        } else if (const auto result = crew.collect()) {
            take_back(*result);
            report(survey());
        }
    }
    totals.seconds += clock.seconds();
    // A rank that was interrupted has gone idle without its result.
    return is_done() && survey().fraction >= 1;
}

Progress TileDealer::survey() {
    Progress progress{.samples = job.label.samples};
    double done = 0;
    paths_left = 0;
    for (const int index : tiles) {
        const Tile& tile = sums.tiles[index];
        done += static_cast<double>(tile.samples) * tile.pixels();
        if (!tile.lacks(job.label.samples)) continue;
        paths_left += static_cast<double>(tile.goal(job.label.samples) - tile.samples) * tile.pixels();
        progress.samples = min(progress.samples, tile.samples);
    }
    progress.fraction = paths_left > 0 ? done / (done + paths_left) : 1;
    progress.pass_ended = paths_left == 0;
    return progress;
}

void TileDealer::put_back(int tile) {
    if (sums.tiles[tile].lacks(job.label.samples)) waiting.emplace(sums.tiles[tile].samples, hash(tile), tile);
}

/// Tasks shrink towards the end, so that all ranks finish together.
double TileDealer::paths_for(const Hand& hand) const {
    const double longest = sums.layout.has_splats ? 4 * task_seconds : task_seconds;
    return std::clamp(paths_left / (2.5 * crew.size()), hand.paths_a_second * shortest_task_seconds,
                      hand.paths_a_second * longest);
}

void TileDealer::deal(int rank) {
    Hand& hand = hands[rank];
    const double budget = paths_for(hand);
    const int fewest_samples = std::get<0>(*waiting.begin());
    const std::size_t fair_count = (tiles.size() + crew.size() - 1) / crew.size();
    // An integrator's own pass is done again for every task, so those take all the tiles that they fairly can.
    const std::size_t least_count =
        job.render.has_passes() ? fair_count : std::min<std::size_t>(4 * threads, fair_count);
    const double usual_pixels =
        static_cast<double>(std::max(least_count, fair_count / 4)) * sums.layout.tile_size * sums.layout.tile_size;
    const int blocks_done = fewest_samples / samples_per_block;
    const double blocks = blocks_done + std::max(1.0, std::floor(budget / usual_pixels / samples_per_block));
    const int goal = static_cast<int>(std::min<double>(blocks * samples_per_block, job.label.samples));
    hand.share = {.samples = job.options.hurried && fewest_samples == 0 ? 1 : goal};

    for (hand.paths = 0; !waiting.empty() && (hand.paths < budget || hand.share.tiles.size() < least_count);) {
        const Tile& tile = sums.tiles[std::get<2>(*waiting.begin())];
        if (!tile.lacks(hand.share.samples)) break;
        waiting.erase(waiting.begin());
        hand.share.tiles.push_back(tile.index);
        hand.paths += static_cast<double>(tile.goal(hand.share.samples) - tile.samples) * tile.pixels();
    }
    std::ostringstream out;
    put(out, hand.share.tiles.size(), hand.share.samples);
    put_array(out, std::span(hand.share.tiles));
    sums.write(out, hand.share.tiles, false);
    hand.clock = {};
    crew.assign(rank, std::move(out).str());
}

void TileDealer::take_back(const Message& result) {
    std::istringstream in(result.bytes);
    const auto spent = get<RenderStatistics>(in);
    sums.read(in);
    add(totals, spent);
    Hand& hand = hands[result.sender];
    hand.paths_a_second = static_cast<double>(spent.samples) / hand.clock.seconds();
    for (const int tile : hand.share.tiles) put_back(tile);
}

}  // namespace lucida::cli
