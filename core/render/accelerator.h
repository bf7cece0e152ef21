/// What core asks of a GPU. It lives in a library of its own, so that nothing else needs the GPU's runtime.
#pragma once

#include "render/view.h"

namespace lucida {

/// The same samples of several tiles.
struct TileBatch {
    std::span<const Tile* const> tiles{};
    SampleRange samples{};
    /// The tiles' records as they stand before these samples, one after another. The samples are added to them.
    std::span<float> records{};
};

/// Serves one Render.
class Accelerator {
public:
    virtual ~Accelerator() = default;

    /// How many batches it takes at once, each from a thread of its own, and the samples that suit one.
    int workers = 1;
    int good_samples = 0;

    /// Nothing if it was stopped.
    virtual std::optional<RenderStatistics> render(int worker, const TileBatch& batch, const std::stop_token& stop) = 0;
};

/// What the library exports as `lucida_accelerator`. Both throw DeviceError.
struct AcceleratorEntry {
    void (*require)() = nullptr;
    /// Also throws SceneError, at an object whose plugin has no GPU code.
    Accelerator* (*create)(const SceneData& scene, const View& view, const Accumulation& sums) = nullptr;
};

std::unique_ptr<Accelerator> make_accelerator(const SceneData& scene, const View& view, const Accumulation& sums);

}  // namespace lucida
