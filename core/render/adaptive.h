/// Adaptive sampling. For a given count of samples, an image's mean squared error is least when each tile takes them
/// in proportion to its standard deviation. (Bringing all tiles to the same error would gain nothing over sampling
/// evenly.) A tile is judged by its own samples and one figure for the image, so it gets the same count on any machine.
#pragma once

#include "render/work.h"

namespace lucida {

class Allotter {
public:
    /// Tiles are first judged at this many samples.
    static constexpr int first_review = 2 * samples_per_block;

    /// Takes a few samples from all over the image, which are not kept.
    Allotter(const SceneData& scene, const View& view, const Accumulation& sums, float noise);

    /// Sets `wanted` and `next_review`.
    void review(const Accumulation& sums, Tile& tile) const;

private:
    float samples_per_deviation = 0;
    float typical_deviation = 0;
};

}  // namespace lucida
