/// The inside of a Render.
#pragma once

#include "render/tiles.h"

#include <tbb/enumerable_thread_specific.h>

namespace lucida {

struct RenderState {
    RenderState(std::shared_ptr<const Scene> rendered, const RenderOptions& options);

    /// What the integrator works out for the whole image before the pass that holds `sample`; null if nothing.
    std::unique_ptr<PassData> begin_pass(int sample) const;

    std::shared_ptr<const Scene> scene;
    View view;
    bool preview;
    Tiles tiles;
    tbb::enumerable_thread_specific<WaveState> waves;

    mutable std::recursive_mutex mutex;  ///< Guards the statistics, and lets one worker report at a time.
    RenderStatistics statistics;
};

}  // namespace lucida
