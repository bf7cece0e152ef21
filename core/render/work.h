/// The unit of rendering: some samples of each pixel of one tile.
#pragma once

#include "render/view.h"
#include "render/wave_state.h"

namespace lucida {

struct Splat {
    Vec2 film;
    Color light;
};

/// Its samples have slots in the order block, pixel, sample. It lives in the wave's scratch memory.
class Work {
public:
    struct Pixel {
        int x = 0;
        int y = 0;
    };

    Work(WaveState& wave, const Region& region, SampleRange samples, std::stop_token stop = {});

    /// Runs the integrator, and counts the samples that are not finite, which lose their weight. False if stopped.
    bool run();

    SampleRange block_at(int sample) const { return range.block_at(sample); }

    SampleRange range;
    std::span<Pixel> pixels;
    int slots = 0;
    Lanes<Vec2> jitter{};      ///< Each slot's place within its pixel.
    Rgba* light = nullptr;     ///< With the sample's weight as alpha.
    Rgba* coverage = nullptr;  ///< In each channel; null if the film has no alpha.
    /// For each filtered output, the values of the slots below `samples_for_layers`, with their weight as alpha.
    std::vector<Rgba*> layers;
    std::vector<Splat> splats;
    int non_finite = 0;

private:
    friend class Wave;

    void name_samples(int count, Lanes<SampleId> samples, Lanes<Vec2> corners);

    WaveState& state;
    std::stop_token stop_token;
    int next_slot = 0;
    SampleRange next_block;
    std::size_t next_pixel = 0;
    int next_sample = 0;
};

}  // namespace lucida
