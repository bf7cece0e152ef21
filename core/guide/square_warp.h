/// A map of the unit square onto itself that crowds points where a histogram is high, and keeps them stratified.
#pragma once

#include <lucida/math/select.h>
#include <lucida/plugin/description.h>

#include "trace/memory.h"

#include <array>

namespace lucida {

class SquareWarp {
public:
    static constexpr int side = 16;
    using Bins = std::array<float, std::size_t{side} * side>;

    static int bin_of(Vec2 point) {
        const auto step = [](float u) { return clamp(static_cast<int>(u * side), 0, side - 1); };
        return step(point.x) * side + step(point.y);
    }

    SquareWarp() = default;
    explicit SquareWarp(const Bins& densities);

    /// Moves the point of each of the `chosen` lanes through its cell's warp, and gives it the weight 1 / density.
    static void apply(std::span<const SquareWarp> warps, Scratch& scratch, int count, Lanes<int> cells,
                      Lanes<Flag> chosen, Lanes<Vec2> points, Lanes<float> weights);

private:
    /// Where each bin starts, in 256ths: first for the columns, then within each column. Every list begins
    /// with zero, which also ends the one before.
    alignas(side) uint8_t starts[(side + 2) * side] = {};
};

}  // namespace lucida
