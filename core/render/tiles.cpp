#include "render/tiles.h"

#include "trace/simd.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace lucida {
namespace {

constexpr int widest_apron = 8;
constexpr double splat_unit = 0x1p-30;

int apron_of(const Filter& filter) {
    const int reach = static_cast<int>(std::ceil(filter.support - 0.5F));
    return reach <= 3 ? reach : widest_apron;
}

Region overlap(const Region& a, const Region& b) {
    const int x = max(a.x, b.x);
    const int y = max(a.y, b.y);
    return {x, y, max(min(a.x + a.width, b.x + b.width) - x, 0), max(min(a.y + a.height, b.y + b.height) - y, 0)};
}

Region grown(const Region& r, int by) { return {r.x - by, r.y - by, r.width + 2 * by, r.height + 2 * by}; }

/// For each lane, the filter's weights for the columns of pixels about a sample, then for the rows.
Columns tap_weights(const Filter& filter, int apron, Scratch& scratch, int count, Lanes<Vec2> jitter) {
    const int taps = 2 * apron + 1;
    const Columns weights = scratch.columns(count, 2 * taps);
    const auto offsets = scratch.lanes<float>(count);
    for (int tap = 0; tap < 2 * taps; ++tap) {
        const auto places = jitter[tap < taps ? &Vec2::x : &Vec2::y];
        const float center = static_cast<float>(tap % taps - apron) + 0.5F;
        for_each(count, [=](Lane i) { offsets.set(i, center - places[i]); });
        call_alone(scratch, filter, &Filter::weights, count, offsets, Lanes<float>{{&weights.word({}, tap), weights.stride, 1}});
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
        const auto weight = [&](int tap) { return hn::Set(quad, float_from_bits(weights.word(Lane::at(first_lane + i), tap))); };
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

}  // namespace

Tiles::Tiles(const View& seen, int side)
    : view(seen), size(side), apron(apron_of(*seen.filter)), span(side + 2 * apron), planes(seen.film->has_alpha ? 2 : 1) {
    sampled = overlap(grown(view.crop, apron), {0, 0, view.size.width, view.size.height});
    for (int row = sampled.y / size; row * size < sampled.y + sampled.height; ++row) {
        columns = 0;
        for (int column = sampled.x / size; column * size < sampled.x + sampled.width; ++column, ++columns) {
            Tile& tile = list.emplace_back();
            tile.column = column;
            tile.row = row;
            tile.region = overlap({column * size, row * size, size, size}, sampled);
        }
    }
    storage = Buffer(list.size() * planes * span * span * sizeof(Rgba));
    if (view.integrator->splats) splat_sums = Buffer(sizeof(std::int64_t) * 3 * view.crop.width * view.crop.height);
}

Rgba* Tiles::sums(const Tile& tile, int plane) const {
    const std::ptrdiff_t index = std::ptrdiff_t{tile.row - list[0].row} * columns + tile.column - list[0].column;
    return reinterpret_cast<Rgba*>(storage.data()) + (index * planes + plane) * span * span;
}

void Tiles::fold(Tile& tile, const Work& work, Scratch& scratch) {
    static constexpr std::array by_apron{spread<1>, spread<3>, spread<5>, spread<7>, spread<2 * widest_apron + 1>};
    const auto spread_pixel = by_apron[min(apron, 4)];
    const std::array<const Rgba*, 2> values{work.light, work.coverage};
    const std::array<Rgba*, 2> targets{sums(tile, 0), sums(tile, planes - 1)};
    const std::scoped_lock lock(tile.mutex);
    int slot = 0;
    for (SampleRange block = work.block_at(work.range.first); block.first < work.range.end; block = work.block_at(block.end)) {
        const int samples = block.end - block.first;
        const std::size_t at_once = max(256 / samples, 1);
        for (auto rest = work.pixels; !rest.empty(); rest = rest.subspan(std::min(at_once, rest.size()))) {
            const Scratch::Scope scope(scratch);
            const auto pixels = rest.first(std::min(at_once, rest.size()));
            const int start = slot / block_size * block_size;
            const Columns weights = tap_weights(*view.filter, apron, scratch,
                                                slot - start + static_cast<int>(pixels.size()) * samples, work.jitter.from(start));
            for (const Work::Pixel& pixel : pixels) {
                const int corner = (pixel.y - tile.row * size) * span + pixel.x - tile.column * size;
                for (int plane = 0; plane < planes; ++plane) {
                    spread_pixel(weights, slot - start, samples, values[plane] + slot, targets[plane] + corner, span);
                }
                slot += samples;
            }
        }
    }
    tile.samples = work.range.end;
    add_splats(work.splats, scratch);
    paths += work.slots;
}

void Tiles::add_splats(std::span<const Splat> splats, Scratch& scratch) {
    if (splats.empty() || splat_sums.size() == 0) return;
    const Scratch::Scope scope(scratch);
    const int count = static_cast<int>(splats.size());
    const int taps = 2 * apron + 1;
    const auto place_of = [&](int i) {
        return Vec2{clamp(splats[i].film.x, -1.0F, 2.0F) * static_cast<float>(view.size.width),
                    clamp(splats[i].film.y, -1.0F, 2.0F) * static_cast<float>(view.size.height)};
    };
    const auto jitter = scratch.lanes<Vec2>(count);
    for (int i = 0; i < count; ++i) jitter.set(i, {fract(place_of(i).x), fract(place_of(i).y)});
    const Columns weights = tap_weights(*view.filter, apron, scratch, count, jitter);
    for (int i = 0; i < count; ++i) {
        const auto weight = [&](int tap) { return float_from_bits(weights.word(Lane::at(i), tap)); };
        Vec2 total;
        for (int tap = 0; tap < taps; ++tap) total = total + Vec2{weight(tap), weight(taps + tap)};
        if (!(total.x * total.y > 0)) continue;
        const Region reach = grown({static_cast<int>(floor(place_of(i).x)), static_cast<int>(floor(place_of(i).y)), 1, 1}, apron);
        const Region inside = overlap(reach, view.crop);
        for (int y = inside.y; y < inside.y + inside.height; ++y) {
            for (int x = inside.x; x < inside.x + inside.width; ++x) {
                const Color light = splats[i].light * (weight(x - reach.x) * weight(taps + y - reach.y) / (total.x * total.y));
                auto* const sum = reinterpret_cast<std::int64_t*>(splat_sums.data()) +
                                  (std::ptrdiff_t{y - view.crop.y} * view.crop.width + x - view.crop.x) * 3;
                for (int c = 0; c < 3 && !is_black(light); ++c) {
                    std::atomic_ref(sum[c]).fetch_add(std::llrint(clamp(light[c], -1e8F, 1e8F) / splat_unit), std::memory_order_relaxed);
                }
            }
        }
    }
}

void Tiles::resolve(const Tile& tile, double splat_scale, Image& image) const {
    const Region own = overlap(tile.region, view.crop);
    const int area = own.width * own.height;
    std::vector<Rgba> total(static_cast<std::size_t>(area) * planes, {0, 0});
    const int reach = apron > 0 ? 1 : 0;
    const Region neighbours = overlap(grown({tile.column - list[0].column, tile.row - list[0].row, 1, 1}, reach),
                                      {0, 0, columns, static_cast<int>(list.size()) / columns});
    for (int n = 0; n < neighbours.width * neighbours.height; ++n) {
        const Tile& other = list[(neighbours.y + n / neighbours.width) * columns + neighbours.x + n % neighbours.width];
        const Region held = grown({other.column * size, other.row * size, size, size}, apron);
        const Region shared = overlap(held, own);
        const std::scoped_lock lock(other.mutex);
        for (int line = 0; line < planes * shared.height; ++line) {
            const int plane = line / shared.height;
            const int y = shared.y + line % shared.height;
            const Rgba* const from = sums(other, plane) + (y - held.y) * span + shared.x - held.x;
            Rgba* const to = total.data() + plane * area + (y - own.y) * own.width + shared.x - own.x;
            for (int x = 0; x < shared.width; ++x) to[x] = {to[x].color + from[x].color, to[x].alpha + from[x].alpha};
        }
    }
    for (int i = 0, y = own.y; y < own.y + own.height; ++y) {
        std::size_t pixel = static_cast<std::size_t>(y - view.crop.y) * view.crop.width + own.x - view.crop.x;
        for (int x = 0; x < own.width; ++x, ++i, ++pixel) {
            const float scale = total[i].alpha > 0 ? 1 / total[i].alpha : 0;
            Color color = total[i].color * scale;
            if (splat_sums.size() > 0) {
                auto* const sum = reinterpret_cast<std::int64_t*>(splat_sums.data()) + pixel * 3;
                const auto read = [&](int c) { return static_cast<float>(static_cast<double>(std::atomic_ref(sum[c]).load()) * splat_scale); };
                color += Color(read(0), read(1), read(2));
            }
            if (view.film->is_grey) color = luminance(color);
            float* const out = &image.pixels[pixel * (2 + planes)];
            for (int c = 0; c < 3; ++c) out[c] = clamp(color[c], -3e38F, 3e38F);
            if (planes > 1) out[3] = clamp(total[area + i].alpha * scale, 0.0F, 1.0F);
        }
    }
}

Image Tiles::image() const {
    Image image{view.crop.width, view.crop.height, {"R", "G", "B"}};
    if (planes > 1) image.channels.emplace_back("A");
    const std::size_t floats = image.channels.size() * image.width * image.height;
    image.pixels.reserve(floats);
    prefer_huge_pages(image.pixels.data(), floats * sizeof(float));
    image.pixels.resize(floats);
    const double splat_scale = splat_unit * view.size.width * view.size.height / std::max<double>(static_cast<double>(paths), 1);
    tbb::parallel_for(std::size_t{0}, list.size(), [&](std::size_t i) { resolve(list[i], splat_scale, image); });
    return image;
}

}  // namespace lucida
