#include <lucida/render/accumulation.h>
#include <lucida/render/binary.h>

#include "film/regions.h"
#include "trace/memory.h"

#include <algorithm>

namespace lucida {
namespace {

constexpr std::size_t floats_in_moments = 6;
/// Runs of this many sums are left out of a stream where they are all zero.
constexpr std::size_t splat_run = 48;
constexpr int32_t end_of_list = -1;

void write_splats(std::ostream& stream, const SplatSums& splats) {
    put(stream, splats.paths.load());
    for (std::size_t first = 0; first < splats.sums.size(); first += splat_run) {
        const auto run = std::span(splats.sums).subspan(first, std::min(splat_run, splats.sums.size() - first));
        if (std::ranges::count(run, 0) == std::ssize(run)) continue;
        put(stream, static_cast<int32_t>(first / splat_run));
        put_array(stream, run);
    }
    put(stream, end_of_list);
}

/// A null `splats` skips them.
void add_splats(std::istream& stream, std::size_t length, SplatSums* splats) {
    const auto paths = get<uint64_t>(stream);
    if (splats != nullptr) splats->paths += paths;
    for (auto index = get<int32_t>(stream); index != end_of_list; index = get<int32_t>(stream)) {
        const std::size_t first = index * splat_run;
        require_intact(index >= 0 && first < length);
        // Unsigned, to wrap as the atomic sums do.
        std::array<uint64_t, splat_run> run{};
        const std::size_t count = std::min(splat_run, length - first);
        get_array(stream, std::span(run).first(count));
        for (std::size_t i = 0; splats != nullptr && i < count; ++i) {
            splats->sums[first + i] = static_cast<int64_t>(run[i] + splats->sums[first + i]);
        }
    }
}

}  // namespace

void SplatSums::clear() {
    std::ranges::fill(sums, 0);
    paths = 0;
}

Accumulation::Accumulation(FilmLayout film) : layout(std::move(film)) {
    for (const Layer& layer : layout.layers) {
        std::vector<Output>& list = is_filtered(layer.output) ? filtered : unfiltered;
        if (layer.output != Output::variance && std::ranges::count(list, layer.output) == 0)
            list.push_back(layer.output);
    }
    for (const Output output : unfiltered) centre_channels += static_cast<int>(channel_letters(output).size());

    const int size = layout.tile_size;
    const Region whole{0, 0, layout.size.width, layout.size.height};
    // A path from a light lands anywhere, so a crop needs those of all pixels to match the whole image.
    const Region sampled = layout.has_splats ? whole : overlap(grown(layout.crop, layout.apron), whole);
    for (int y = sampled.y / size * size; y < sampled.y + sampled.height; y += size) {
        columns = 0;
        for (int x = sampled.x / size * size; x < sampled.x + sampled.width; x += size, ++columns) {
            Tile& tile = tiles.emplace_back();
            tile.index = static_cast<int>(tiles.size()) - 1;
            tile.square = {x, y, size, size};
            tile.region = overlap(tile.square, sampled);
        }
    }
    record_floats = std::size_t{4} * planes() * span() * span() +
                    (centre_channels + (layout.has_moments ? floats_in_moments : 0)) * size * size;
    records = std::make_unique<Buffer>(tiles.size() * record_floats * sizeof(float));
    if (layout.has_splats) splats.sums.resize(std::size_t{3} * layout.crop.width * layout.crop.height);
}

Accumulation::~Accumulation() = default;

std::span<float> Accumulation::record(const Tile& tile) const {
    return records->as<float>().subspan(tile.index * record_floats, record_floats);
}

Rgba* Accumulation::plane(const Tile& tile, int which) const {
    return reinterpret_cast<Rgba*>(record(tile).data()) + which * span() * span();
}

Color* Accumulation::moments(const Tile& tile) const { return reinterpret_cast<Color*>(plane(tile, planes())); }

float* Accumulation::centres(const Tile& tile) const {
    return record(tile).last(centre_channels * layout.tile_size * layout.tile_size).data();
}

SplatSums* Accumulation::splats_cut_at(int samples) {
    const std::scoped_lock lock(cut_mutex);
    if (samples < cut_at) return nullptr;
    if (std::exchange(cut_at, samples) < samples) cut_splats.clear();
    cut_splats.sums.resize(splats.sums.size());
    return &cut_splats;
}

void Accumulation::clear_splats() {
    splats.clear();
    cut_splats.clear();
    cut_at = 0;
}

int Accumulation::most_samples() const { return std::ranges::max_element(tiles, {}, &Tile::samples)->samples; }

void Accumulation::write(std::ostream& stream, std::span<const int> chosen, bool with_splats) const {
    for (const int index : chosen) {
        const Tile& tile = tiles[index];
        if (tile.samples == 0) continue;
        put(stream, index, static_cast<const TileProgress&>(tile));
        put_array(stream, record(tile));
        put_array(stream, std::span(tile.settled_record));
    }
    put(stream, end_of_list, Flag(with_splats && layout.has_splats));
    if (!with_splats || !layout.has_splats) return;
    write_splats(stream, splats);
    put(stream, cut_at);
    if (cut_at > 0) write_splats(stream, cut_splats);
}

void Accumulation::read(std::istream& stream) {
    for (auto index = get<int32_t>(stream); index != end_of_list; index = get<int32_t>(stream)) {
        const auto progress = get<TileProgress>(stream);
        require_intact(index >= 0 && index < std::ssize(tiles) && progress.settled >= 0 &&
                       progress.settled <= progress.samples);
        Tile& tile = tiles[index];
        static_cast<TileProgress&>(tile) = progress;
        get_array(stream, record(tile));
        tile.settled_record = std::vector<float>(tile.settled > 0 && tile.settled < tile.samples ? record_floats : 0);
        get_array(stream, std::span(tile.settled_record));
    }
    if (!get<Flag>(stream)) return;
    add_splats(stream, splats.sums.size(), &splats);
    if (const int samples = get<int>(stream); samples > 0)
        add_splats(stream, splats.sums.size(), splats_cut_at(samples));
}

}  // namespace lucida
