/// Adds finished samples to the records of their tiles.
#pragma once

#include "cuda/wave_state.h"
#include "render/accelerator.h"

namespace lucida::gpu {

/// A Filter, from a table: so no filter needs GPU code.
struct FilterTable {
    static constexpr int steps = 4096;

    const float* weights = nullptr;  ///< As `tabulate` gives them.
    float support = 0;

    LUCIDA_KERNEL float operator()(float offset) const {
        if (abs(offset) > support) return 0;
        const float position = clamp((offset / support + 1) * (steps / 2.0F) - 0.5F, 0.0F, steps - 1.001F);
        const int step = static_cast<int>(position);
        return lerp(weights[step], weights[step + 1], position - static_cast<float>(step));
    }
};

/// The state's pixels are those of the batch's regions, each row by row. The records are ready after `finish`.
void fold(WaveState& state, FilterTable filter, const Accumulation& sums, const TileBatch& batch);

}  // namespace lucida::gpu
