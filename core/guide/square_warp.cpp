#include "guide/square_warp.h"

#include "trace/simd.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace lucida {
namespace {

constexpr int side = SquareWarp::side;
constexpr uint32_t whole = 256;

/// Gives each bin at least one unit. Returns the sum of the weights.
float lay_out(const float* weights, uint8_t* starts) {
    const float total = std::accumulate(weights, weights + side, 0.0F);
    float sum = 0;
    for (int i = 0; i < side; sum += weights[i++])
        starts[i] = static_cast<uint8_t>(i + std::lround(sum / total * (whole - side)));
    return total;
}

/// A number in 256ths, and then the bin that holds it.
struct Search {
    uint32_t bin = 0;
    uint32_t ends = 0;  ///< The bin's start in the lowest byte, and the next one's above it.
};

HWY_INLINE uint32_t find(const uint8_t* starts, Word* search) {
    const hn::FixedTag<uint8_t, side> tag;
    const uint32_t bin =
        side - 1 - count_of(tag, hn::Load(tag, starts) > hn::Set(tag, static_cast<uint8_t>(search[0])));
    search[0] = bin;
    std::memcpy(search + block_size, starts + bin, sizeof(Word));
    return bin;
}

}  // namespace

SquareWarp::SquareWarp(const Bins& densities) {
    float columns[side];
    for (std::ptrdiff_t x = 0; x < side; ++x) columns[x] = lay_out(&densities[x * side], starts + (x + 1) * side);
    lay_out(columns, starts);
}

void SquareWarp::apply(std::span<const SquareWarp> warps, Scratch& scratch, int count, Lanes<int> cells,
                       Lanes<Flag> chosen, Lanes<Vec2> points, Lanes<float> weights) {
    struct Searches {
        Search x;
        Search y;
    };
    const Scratch::Scope scope(scratch);
    const auto searches = scratch.lanes<Searches>(count);
    for_each(count, [=](Lane i) {
        const auto units = [](float u) LUCIDA_LAMBDA { return static_cast<int>(clamp(u, 0.0F, below_one) * whole); };
        searches.set(i, {{static_cast<Word>(units(points[i].x))}, {static_cast<Word>(units(points[i].y))}});
    });
    auto* const columns = scratch.array<const uint8_t*>(count);
    for (int block = 0; block < blocks_for(count); ++block) {
        const Word* const cell = &cells.word({block, 0}, 0);
        Word* const search = &searches.word({block, 0}, 0);
        for (int k = 0; k < block_size; ++k) {
            const uint8_t* const lists = warps[cell[k]].starts;
            __builtin_prefetch(columns[block * block_size + k] =
                                   lists + (find(lists, search + k) + 1) * std::size_t{side});
        }
    }
    for (int block = 0; block < blocks_for(count); ++block) {
        Word* const search = &searches[&Searches::y].word({block, 0}, 0);
        for (int k = 0; k < block_size; ++k) find(columns[block * block_size + k], search + k);
    }
    for_each(count, [=](Lane i) {
        float weight = float{whole} * whole / (side * side);
        const auto moved = [&](float u, Search found) LUCIDA_LAMBDA {
            const auto start = static_cast<float>(static_cast<int>(found.ends % whole));
            const float per_width = 1 / static_cast<float>(static_cast<int>(((found.ends >> 8U) - found.ends) % whole));
            weight *= per_width;
            return min((static_cast<float>(static_cast<int>(found.bin)) + (u * whole - start) * per_width) / side,
                       below_one);
        };
        const Vec2 before = points[i];
        const Vec2 after{moved(before.x, searches[i].x), moved(before.y, searches[i].y)};
        points.set(i, select(chosen[i], after, before));
        weights.set(i, chosen[i] ? weight : 1);
    });
}

}  // namespace lucida
