/// The inside of a Render.
#pragma once

#include "guide/guide.h"
#include "render/accelerator.h"
#include "render/adaptive.h"
#include "render/layers.h"

#include <tbb/enumerable_thread_specific.h>

namespace lucida {

struct RenderState {
    RenderState(std::shared_ptr<const Scene> rendered, RenderOptions wanted);

    /// What the integrator works out for the whole image before the pass that holds `sample`; null if nothing.
    std::unique_ptr<PassData> begin_pass(int sample) const;

    std::shared_ptr<const Scene> scene;
    RenderOptions options;
    View view;
    Accumulation sums;
    std::unique_ptr<NameIds> ids;
    std::optional<Allotter> allotter;
    tbb::enumerable_thread_specific<WaveState> waves;
    std::unique_ptr<Accelerator> accelerator;  ///< Null on the CPU.

    /// Empty until it has been learned; then null if guiding does not pay.
    std::optional<std::unique_ptr<const Guide>> guide;

    /// Kept for a run that goes on within the same pass.
    std::unique_ptr<PassData> pass_data;
    int pass_index = -1;

    mutable std::recursive_mutex mutex;  ///< Guards the statistics, and lets one worker report at a time.
    RenderStatistics statistics;
};

/// The side of a tile. The bits of an image depend on it, so it goes by the film and not by the machine.
int tile_size(const View& view, const RenderOptions& options);

/// Does the work of `Render::run`.
bool run_passes(RenderState& state, const Share& share, const std::stop_token& stop,
                const std::function<void(const Progress&)>& report);

}  // namespace lucida
