/// The image while it is being rendered. Each tile owns the sums of its samples, over its pixels and an apron as wide
/// as the filter reaches, so that tiles can be rendered in any order, anywhere, to the same bits.
#pragma once

#include "render/work.h"

#include <atomic>
#include <deque>

namespace lucida {

class Tiles {
public:
    struct Tile {
        int column = 0;
        int row = 0;
        Region region;  ///< The pixels that it samples.
        int samples = 0;
        mutable std::mutex mutex;
    };

    Tiles(const View& seen, int side);

    /// Adds finished work of one tile.
    void fold(Tile& tile, const Work& work, Scratch& scratch);
    Image image() const;

    std::deque<Tile> list;  ///< Row by row.
    Region sampled;         ///< The crop, and what its filter reaches.

private:
    Rgba* sums(const Tile& tile, int plane) const;
    void add_splats(std::span<const Splat> splats, Scratch& scratch);
    void resolve(const Tile& tile, double splat_scale, Image& image) const;

    const View& view;
    int size;
    int apron;
    int span;  ///< A side of a tile with its apron.
    int planes;
    int columns = 0;
    Buffer storage;
    Buffer splat_sums;  ///< Three 64-bit fixed-point numbers for each pixel of the crop, in which order cannot matter.
    std::atomic<uint64_t> paths = 0;
};

}  // namespace lucida
