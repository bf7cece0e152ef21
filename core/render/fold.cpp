#include "render/fold.h"

#include "film/regions.h"
#include "render/sample_steps.h"
#include "trace/simd.h"

#include <cmath>

namespace lucida {
namespace {

/// For each lane, the filter's weights for the columns of pixels about a sample, then for the rows.
Columns tap_weights(const Filter& filter, int apron, Scratch& scratch, int count, Lanes<Vec2> jitter) {
    const int taps = 2 * apron + 1;
    const Columns weights = scratch.columns(count, 2 * taps);
    const auto offsets = scratch.lanes<float>(count);
    for (int tap = 0; tap < 2 * taps; ++tap) {
        const auto places = jitter[tap < taps ? &Vec2::x : &Vec2::y];
        const float center = static_cast<float>(tap % taps - apron) + 0.5F;
        for_each(count, [=](Lane i) { offsets.set(i, center - places[i]); });
        call_alone(scratch, filter, &Filter::weights, count, offsets,
                   Lanes<float>{{&weights.word({}, tap), weights.stride, 1}});
    }
    return weights;
}

/// Adds the samples of one pixel to the sums about it, the first of which is `corner`.
template <int Taps>
void spread(Columns weights, int first_lane, int count, const Rgba* values, Rgba* corner, std::ptrdiff_t row_length) {
    const hn::Full128<float> quad;
    hn::Vec128<float> total[Taps][Taps];
    for (auto& row : total) std::fill_n(row, Taps, hn::Zero(quad));
    for (int i = 0; i < count; ++i) {
        const auto weight = [&](int tap) {
            return hn::Set(quad, float_from_bits(weights.word(Lane::at(first_lane + i), tap)));
        };
        const auto value = hn::LoadU(quad, &values[i].color.r);
        for (int x = 0; x < Taps; ++x) {
            const auto column = value * weight(x);
            for (int y = 0; y < Taps; ++y) total[y][x] = hn::MulAdd(column, weight(Taps + y), total[y][x]);
        }
    }
    for (int y = 0; y < Taps; ++y) {
        for (int x = 0; x < Taps; ++x) {
            float* const sum = &corner[y * row_length + x].color.r;
            hn::StoreU(hn::LoadU(quad, sum) + total[y][x], quad, sum);
        }
    }
}

void spread_samples(const Work& work, const View& view, Scratch& scratch, const Accumulation& sums, const Tile& tile) {
    static constexpr std::array by_apron{spread<1>, spread<3>, spread<5>, spread<7>, spread<2 * widest_apron + 1>};
    const int apron = sums.layout.apron;
    const auto spread_pixel = by_apron[min(apron, 4)];
    std::vector<std::pair<const Rgba*, Rgba*>> planes;
    const auto add_plane = [&](const Rgba* values) {
        planes.emplace_back(values, sums.plane(tile, static_cast<int>(planes.size())));
    };
    add_plane(work.light);
    if (work.coverage != nullptr) add_plane(work.coverage);
    for (const Rgba* values : work.layers) add_plane(values);

    const int span = sums.span();
    int slot = 0;
    for (SampleRange block = work.block_at(work.range.first); block.first < work.range.end;
         block = work.block_at(block.end)) {
        if (block.first >= samples_for_layers) planes.resize(work.coverage != nullptr ? 2 : 1);
        const int samples = block.end - block.first;
        const std::size_t at_once = max(256 / samples, 1);
        for (auto rest = work.pixels; !rest.empty(); rest = rest.subspan(std::min(at_once, rest.size()))) {
            const Scratch::Scope scope(scratch);
            const auto pixels = rest.first(std::min(at_once, rest.size()));
            const int start = slot / block_size * block_size;
            const Columns weights =
                tap_weights(*view.filter, apron, scratch, slot - start + static_cast<int>(pixels.size()) * samples,
                            work.jitter.from(start));
            for (const auto& [values, target] : planes) {
                for (int first = slot; const Work::Pixel& pixel : pixels) {
                    const int corner = (pixel.y - tile.square.y) * span + pixel.x - tile.square.x;
                    spread_pixel(weights, first - start, samples, values + first, target + corner, span);
                    first += samples;
                }
            }
            slot += static_cast<int>(pixels.size()) * samples;
        }
    }
}

}  // namespace

int apron_of(const Filter& filter) {
    const int reach = static_cast<int>(std::ceil(filter.support - 0.5F));
    return reach <= 3 ? reach : widest_apron;
}

void fold(const Work& work, const View& view, Scratch& scratch, const Accumulation& sums, const Tile& tile) {
    // A large film is not in the cache.
    const std::span<const float> record = sums.record(tile);
    for (std::size_t i = 0; i < record.size(); i += block_size) __builtin_prefetch(&record[i], 1);
    spread_samples(work, view, scratch, sums, tile);
    if (sums.layout.has_moments) add_moments(work, tile.square, sums.moments(tile));
}

void add_moments(const Work& work, const Region& square, Color* moments) {
    const Rgba* values = work.light;
    for (SampleRange block = work.block_at(work.range.first); block.first < work.range.end;
         block = work.block_at(block.end)) {
        const int count = block.end - block.first;
        for (const Work::Pixel& pixel : work.pixels) {
            take_moments(values, count, block.first, moments + 2 * index_in(square, pixel.x, pixel.y));
            values += count;
        }
    }
}

void add_splats(const Work& work, const View& view, Scratch& scratch, SplatSums& splats) {
    splats.paths += work.slots;
    const int apron = apron_of(*view.filter);
    const Scratch::Scope scope(scratch);
    const int count = static_cast<int>(work.splats.size());
    const int taps = 2 * apron + 1;
    const auto place_of = [&](int i) {
        return Vec2{clamp(work.splats[i].film.x, -1.0F, 2.0F) * static_cast<float>(view.size.width),
                    clamp(work.splats[i].film.y, -1.0F, 2.0F) * static_cast<float>(view.size.height)};
    };
    const auto jitter = scratch.lanes<Vec2>(count);
    for (int i = 0; i < count; ++i) jitter.set(i, {fract(place_of(i).x), fract(place_of(i).y)});
    const Columns weights = tap_weights(*view.filter, apron, scratch, count, jitter);
    for (int i = 0; i < count; ++i) {
        const auto weight = [&](int tap) { return float_from_bits(weights.word(Lane::at(i), tap)); };
        Vec2 total;
        for (int tap = 0; tap < taps; ++tap) total = total + Vec2{weight(tap), weight(taps + tap)};
        if (!(total.x * total.y > 0)) continue;
        const Region reach =
            grown({static_cast<int>(floor(place_of(i).x)), static_cast<int>(floor(place_of(i).y)), 1, 1}, apron);
        const Region inside = overlap(reach, view.crop);
        for (int y = inside.y; y < inside.y + inside.height; ++y) {
            for (int x = inside.x; x < inside.x + inside.width; ++x) {
                const Color light =
                    work.splats[i].light * (weight(x - reach.x) * weight(taps + y - reach.y) / (total.x * total.y));
                std::int64_t* const sum = &splats.sums[3 * index_in(view.crop, x, y)];
                for (int c = 0; c < 3 && !is_black(light); ++c) {
                    std::atomic_ref(sum[c]).fetch_add(std::llrint(clamp(light[c], -1e8F, 1e8F) / SplatSums::unit),
                                                      std::memory_order_relaxed);
                }
            }
        }
    }
}

}  // namespace lucida
