/// What each tile is to be given next, and the account of what it has been given, for the workers of either device.
#pragma once

#include "render/render_state.h"

#include <chrono>

namespace lucida {

enum class LastBlock {
    whole,
    cut_short,  ///< It can be taken back, to be rendered again with more samples.
};

/// What a tile is to be given next. It begins at the tile's settled samples.
struct Unit {
    int first = 0;
    int end = 0;
    LastBlock last = LastBlock::whole;

    friend auto operator<=>(const Unit&, const Unit&) = default;
};

/// One pass over a share's tiles, which the workers take in turn.
struct Sweep {
    std::span<const int> tiles;
    int first = 0;  ///< The samples that every tile has.
    int end = 0;
    std::stop_token stop;
    std::atomic<std::size_t> next = 0;
};

/// The tile's record without a block that was cut short.
void copy_settled(const Accumulation& sums, const Tile& tile, std::span<float> out);

class Ledger {
public:
    Ledger(RenderState& render, const Share& share, const std::function<void(const Progress&)>& reporter);

    /// Among the tiles that need more.
    int fewest_samples() const;
    /// Towards `end`, as far as one unit may go.
    Unit next_unit(const Tile& tile, int end) const;
    /// `add` adds the unit's samples to the tile's record.
    void advance(Tile& tile, const Unit& unit, const std::function<void()>& add);
    void credit(const RenderStatistics& made);
    void end_pass();

    RenderState& state;
    const int most;  ///< Samples that a pixel may have.

private:
    int settled_by(int samples) const;
    void count(const TileProgress& tile, int64_t pixels);
    void tell(bool pass_ended);

    Accumulation& sums = state.sums;
    std::span<const int> tiles;
    const std::function<void(const Progress&)>& report;
    int complete = fewest_samples();  ///< When the last pass ended.
    int64_t done = 0;
    int64_t total = 0;
    std::chrono::steady_clock::time_point last_told = std::chrono::steady_clock::now();
};

/// Each returns when no tile is left, or when stopped.
void work_on_cpu(Ledger& ledger, Sweep& sweep);
void work_on_accelerator(Ledger& ledger, Sweep& sweep, int worker);

}  // namespace lucida
