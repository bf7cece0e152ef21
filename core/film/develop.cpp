/// From the sums of tiles to an image.

#include <lucida/render/accumulation.h>

#include "film/regions.h"
#include "trace/memory.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace lucida {

class Developer {
public:
    explicit Developer(const Accumulation& accumulation) : sums(accumulation), layout(sums.layout) {}

    Image develop() {
        make_blank_image();
        const std::scoped_lock lock(sums.cut_mutex);
        survey_tiles();
        // Isolated, or this thread might take up a tile's rendering while it holds the lock.
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, sums.tiles.size(), [&](std::size_t i) { develop(sums.tiles[i]); });
        });
        return std::move(image);
    }

private:
    void make_blank_image() {
        image = {layout.crop.width, layout.crop.height, {"R", "G", "B"}, {}, sums.metadata};
        if (layout.has_alpha) image.channels.emplace_back("A");
        for (const Layer& layer : layout.layers) {
            for (const char letter : channel_letters(layer.output)) image.channels.push_back(layer.name + '.' + letter);
        }
        fill_large(image.pixels, image.channels.size() * image.width * image.height, 0.0F);
    }

    void survey_tiles() {
        double samples = 0;
        bool has_cut_blocks = false;
        for (const Tile& tile : sums.tiles) {
            const std::scoped_lock lock(tile.mutex);
            const Region shown = overlap(tile.region, layout.crop);
            samples += static_cast<double>(tile.samples) * shown.width * shown.height;
            has_cut_blocks |= tile.settled < tile.samples && tile.samples == sums.cut_at;
        }
        image.metadata["lucida:samples"] = fmt::format("{:.8g}", samples / image.width / image.height);
        if (!layout.has_splats) return;
        splats.push_back(&sums.splats);
        if (has_cut_blocks) splats.push_back(&sums.cut_splats);
        uint64_t paths = 0;
        for (const SplatSums* some : splats) paths += some->paths;
        splat_scale =
            SplatSums::unit * layout.size.width * layout.size.height / std::max(static_cast<double>(paths), 1.0);
    }

    /// Each plane of the pixels `own`, summed over the tiles that reach them.
    std::vector<Rgba> gather(const Tile& tile, const Region& own, int samples) const {
        const int area = own.width * own.height;
        std::vector<Rgba> total(static_cast<std::size_t>(area) * sums.planes(), {0, 0});
        const Region grid{0, 0, sums.columns, static_cast<int>(sums.tiles.size()) / sums.columns};
        const Region near =
            overlap(grown({tile.index % grid.width, tile.index / grid.width, 1, 1}, min(layout.apron, 1)), grid);
        for (int n = 0; n < near.width * near.height; ++n) {
            const Tile& other = sums.tiles[index_in(grid, near.x + n % near.width, near.y + n / near.width)];
            const Region held = grown(other.square, layout.apron);
            const Region shared = overlap(held, own);
            const std::scoped_lock lock(other.mutex);
            for (int line = 0; other.samples > 0 && line < sums.planes() * shared.height; ++line) {
                const int plane = line / shared.height;
                const int y = shared.y + line % shared.height;
                // Otherwise a neighbour with more samples would pull the filter its way.
                const int most = plane < first_filtered() ? std::numeric_limits<int>::max() : samples_for_layers;
                const float share =
                    static_cast<float>(min(samples, most)) / static_cast<float>(min(other.samples, most));
                const Rgba* const from = sums.plane(other, plane) + index_in(held, shared.x, y);
                Rgba* const to = total.data() + plane * area + index_in(own, shared.x, y);
                for (int x = 0; x < shared.width; ++x) {
                    to[x] = {to[x].color + from[x].color * share, to[x].alpha + from[x].alpha * share};
                }
            }
        }
        return total;
    }

    void develop(const Tile& tile) {
        const Region own = overlap(tile.region, layout.crop);
        const int area = own.width * own.height;
        if (area == 0) return;
        const int samples = [&] {
            const std::scoped_lock lock(tile.mutex);
            return tile.samples;
        }();
        const std::vector<Rgba> total = gather(tile, own, samples);
        for_pixels(own, 0, [&](int x, int y, float* out) {
            const Rgba* const sum = &total[index_in(own, x, y)];
            const float scale = sum->alpha > 0 ? 1 / sum->alpha : 0;
            Color color = sum->color * scale;
            if (layout.has_splats) color += splatted(index_in(layout.crop, x, y));
            store(layout.is_grey ? luminance(color) : color, out);
            if (layout.has_alpha) out[3] = clamp(sum[area].alpha * scale, 0.0F, 1.0F);
        });

        const std::scoped_lock lock(tile.mutex);
        std::size_t channel = layout.has_alpha ? 4 : 3;
        for (const Layer& layer : layout.layers) {
            develop_layer(tile, own, total, layer.output, channel);
            channel += channel_letters(layer.output).size();
        }
    }

    void develop_layer(const Tile& tile, const Region& own, const std::vector<Rgba>& total, Output output,
                       std::size_t channel) {
        if (is_filtered(output)) {
            const auto plane = first_filtered() + (std::ranges::find(sums.filtered, output) - sums.filtered.begin());
            for_pixels(own, channel, [&](int x, int y, float* out) {
                const Rgba& sum = total[plane * own.width * own.height + index_in(own, x, y)];
                store(sum.alpha > 0 ? sum.color / sum.alpha : 0, out);
            });
        } else if (is_unfiltered(output)) {
            const float* first = sums.centres(tile);
            for (auto before = sums.unfiltered.begin(); *before != output; ++before)
                first += channel_letters(*before).size();
            for_pixels(own, channel, [&, count = channel_letters(output).size()](int x, int y, float* out) {
                std::copy_n(first + index_in(tile.square, x, y) * sums.centre_channels, count, out);
            });
        } else if (const auto n = static_cast<float>(tile.samples); n > 1) {
            for_pixels(own, channel, [&](int x, int y, float* out) {
                store(sums.moments(tile)[2 * index_in(tile.square, x, y) + 1] / (n * (n - 1)), out);
            });
        }
    }

    template <class Visit>
    void for_pixels(const Region& region, std::size_t channel, const Visit& visit) {
        const std::size_t stride = image.channels.size();
        for (int y = region.y; y < region.y + region.height; ++y) {
            float* out = image.pixels.data() + index_in(layout.crop, region.x, y) * stride + channel;
            for (int x = region.x; x < region.x + region.width; ++x, out += stride) visit(x, y, out);
        }
    }

    Color splatted(std::ptrdiff_t pixel) const {
        const auto channel = [&](int c) {
            int64_t sum = 0;
            for (const SplatSums* some : splats) sum += __atomic_load_n(&some->sums[3 * pixel + c], __ATOMIC_RELAXED);
            return static_cast<float>(static_cast<double>(sum) * splat_scale);
        };
        return {channel(0), channel(1), channel(2)};
    }

    static void store(Color color, float* out) {
        for (int c = 0; c < 3; ++c) out[c] = clamp(color[c], -3e38F, 3e38F);
    }

    int first_filtered() const { return layout.has_alpha ? 2 : 1; }

    const Accumulation& sums;
    const FilmLayout& layout;
    Image image;
    std::vector<const SplatSums*> splats;
    double splat_scale = 0;
};

Image Accumulation::image() const { return Developer(*this).develop(); }

}  // namespace lucida
