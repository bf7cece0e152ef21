#include "render/adaptive.h"

#include "film/regions.h"
#include "render/fold.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace lucida {
namespace {

constexpr std::size_t most_pilot_tiles = 64;
/// Error counts relative to a pixel's value, or to this where that is darker.
constexpr float dark = 0.1F;

/// For each of a tile's pixels, the relative variance of one sample.
std::vector<float> variances(const Tile& tile, const Color* moments, int samples) {
    std::vector<float> all;
    for (int y = tile.region.y; y < tile.region.y + tile.region.height; ++y) {
        for (int x = tile.region.x; x < tile.region.x + tile.region.width; ++x) {
            const Color* const own = moments + 2 * index_in(tile.square, x, y);
            const float variance = mean(own[1] / (own[0] * own[0] + square(dark))) / static_cast<float>(samples - 1);
            all.push_back(is_finite(variance) ? variance : 0);
        }
    }
    return all;
}

float deviation(const std::vector<float>& variances) {
    return sqrt(std::accumulate(variances.begin(), variances.end(), 0.0F) / static_cast<float>(variances.size()));
}

/// The share of a pixel's variance that is left once the filter has mixed in its neighbours' samples.
float variance_after(const Filter& filter) {
    constexpr int steps = 256;
    const std::vector<float> weights = tabulate(filter, steps);
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
    const float squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0F);
    return square(squares / square(sum) * steps / (2 * filter.support));
}

}  // namespace

Allotter::Allotter(const SceneData& scene, const View& view, const Accumulation& sums, float noise) {
    std::vector<float> deviations(std::min(most_pilot_tiles, sums.tiles.size()));
    tbb::enumerable_thread_specific<WaveState> waves(std::cref(scene), std::cref(view));
    tbb::parallel_for(std::size_t{0}, deviations.size(), [&](std::size_t i) {
        // One tile from each of equal runs, at a place in it that follows no column.
        const std::size_t run = sums.tiles.size() / deviations.size();
        const Tile& tile = sums.tiles[i * sums.tiles.size() / deviations.size() + hash(static_cast<uint32_t>(i)) % run];
        WaveState& wave = waves.local();
        const Scratch::Scope scope(wave.scratch);
        Work work(wave, tile.region, {0, first_review});
        work.run();
        std::vector<Color> moments(std::size_t{2} * tile.square.width * tile.square.height);
        add_moments(work, tile.square, moments.data());
        deviations[i] = deviation(variances(tile, moments.data(), first_review));
    });
    typical_deviation =
        std::accumulate(deviations.begin(), deviations.end(), 0.0F) / static_cast<float>(deviations.size());
    samples_per_deviation = variance_after(*view.filter) / square(noise);
}

void Allotter::review(const Accumulation& sums, Tile& tile) const {
    std::vector<float> own = variances(tile, sums.moments(tile), tile.samples);
    const float best = deviation(own) * typical_deviation;
    // The bound keeps a small noisy object in an empty picture within three times the error that was asked for. It
    // goes by the upper quartile, or the line of pixels along a lamp's edge would take samples without end.
    const auto quartile = own.begin() + std::ssize(own) * 3 / 4;
    std::ranges::nth_element(own, quartile);
    const float needed = min(max(best, *quartile / 9) * samples_per_deviation, 1e8F);
    const int blocks = static_cast<int>(needed) / samples_per_block + 1;
    const bool near_enough = needed < 1.1F * static_cast<float>(tile.samples);
    tile.wanted = near_enough ? tile.samples : blocks * samples_per_block;
    tile.next_review = min(tile.wanted, 4 * tile.samples);
}

}  // namespace lucida
