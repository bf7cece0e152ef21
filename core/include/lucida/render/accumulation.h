/// The image while it is being rendered. Each tile owns the sums of its samples, over its pixels and an apron as wide
/// as the filter reaches, so that tiles can be rendered in any order, at any time and anywhere, to the same bits.
/// It needs no scene, and is what checkpoints, shards and messages between ranks hold.
#pragma once

#include <lucida/film.h>
#include <lucida/render/image.h>
#include <lucida/render/layer.h>

#include <atomic>
#include <deque>
#include <iosfwd>
#include <memory>
#include <mutex>

namespace lucida {

class Buffer;

struct Size {
    int width = 0;
    int height = 0;

    friend bool operator==(const Size&, const Size&) = default;
};

/// Samples are summed in blocks of this many, so the bits of an image depend on it.
inline constexpr int samples_per_block = 16;
/// Albedo and normals are smooth long before the colour is, so they take only the first samples of a pixel.
inline constexpr int samples_for_layers = 32;

inline constexpr int widest_apron = 8;

struct FilmLayout {
    Size size{};
    Region crop{};
    int tile_size = 0;
    int apron = 0;
    Flag has_alpha = false;
    Flag is_grey = false;
    Flag has_splats = false;   ///< Paths from lights add to any pixel.
    Flag has_moments = false;  ///< Each pixel's mean and variance are kept.
    std::vector<Layer> layers{};

    friend bool operator==(const FilmLayout&, const FilmLayout&) = default;
};

struct TileProgress {
    int samples = 0;
    /// Less than `samples` while the last block is cut short. That block is rendered anew when more are asked for.
    int settled = 0;
    /// For adaptive sampling: how many the tile seems to need, and when to judge that again. Zero until first judged.
    int wanted = 0;
    int next_review = 0;

    /// Where it will end, if no pixel may have more than `most`.
    int goal(int most) const { return wanted > 0 ? min(wanted, most) : most; }
    bool lacks(int most) const { return samples < goal(most); }
};

struct Tile : TileProgress {
    int index = 0;
    Region square{};  ///< Its place in the film's grid.
    Region region{};  ///< The pixels that it samples.
    std::vector<float> settled_record{};
    mutable std::mutex mutex;

    int pixels() const { return region.width * region.height; }
};

/// Three 64-bit fixed-point numbers for each pixel of the crop, in which the order of adding cannot matter.
struct SplatSums {
    static constexpr double unit = 0x1p-30;

    std::vector<std::int64_t> sums{};
    std::atomic<uint64_t> paths = 0;

    void clear();
};

class Accumulation {
public:
    explicit Accumulation(FilmLayout film);
    Accumulation(const Accumulation&) = delete;
    Accumulation& operator=(const Accumulation&) = delete;
    ~Accumulation();

    /// May be called while tiles are being rendered.
    Image image() const;

    /// Writes those of `chosen` that have samples, and the splats if asked.
    void write(std::ostream& stream, std::span<const int> chosen, bool with_splats) const;
    /// Replaces the tiles that the stream holds, and adds its splats. Throws std::runtime_error if it does not fit.
    void read(std::istream& stream);
    void clear_splats();
    int most_samples() const;

    /// A tile's floats: its planes, then its moments, then its unfiltered outputs.
    std::span<float> record(const Tile& tile) const;
    /// Weighted sums over the tile and its apron, with the weight as alpha. The colour is plane 0, then comes coverage
    /// if the film has alpha, then each of `filtered`.
    Rgba* plane(const Tile& tile, int which) const;
    /// For each pixel of the tile's square, the mean of its samples and the sum of their squared deviations.
    Color* moments(const Tile& tile) const;
    /// For each pixel of the tile's square, the channels of `unfiltered`.
    float* centres(const Tile& tile) const;
    int planes() const { return (layout.has_alpha ? 2 : 1) + static_cast<int>(filtered.size()); }
    /// A side of a tile with its apron.
    int span() const { return layout.tile_size + 2 * layout.apron; }

    /// Where the splats go of blocks that are cut short at `samples`; null if later such blocks have replaced them.
    SplatSums* splats_cut_at(int samples);

    const FilmLayout layout;
    std::vector<Output> filtered;
    std::vector<Output> unfiltered;
    int centre_channels = 0;
    int columns = 0;
    std::deque<Tile> tiles;  ///< Row by row.
    SplatSums splats;
    std::map<std::string, std::string> metadata;  ///< For the image.

private:
    friend class Developer;

    std::size_t record_floats = 0;
    std::unique_ptr<Buffer> records;
    SplatSums cut_splats;
    int cut_at = 0;
    mutable std::mutex cut_mutex;
};

}  // namespace lucida
