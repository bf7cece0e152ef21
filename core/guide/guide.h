/// What trial paths have shown of where light comes from. It warps random numbers and not directions, so it serves
/// every material and light (after Guo et al. 2018, "Primary Sample Space Path Guiding").
#pragma once

#include <lucida/render/steering.h>

#include "guide/cells.h"
#include "guide/square_warp.h"

#include <stop_token>

namespace lucida {

struct RenderOptions;
struct SceneData;
struct View;

struct Guide {
    /// Samples before this one go unguided, so that a first picture does not wait for the trials.
    static constexpr int first_sample = 4;

    Cells cells;
    /// For each cell; empty where they would not pay.
    std::vector<SquareWarp> for_light{};
    std::vector<SquareWarp> for_bounce{};
    std::vector<float> faint_light{};
    float light_samples = 1;
};

/// What became of the numbers at each point of some trial paths.
class Trial {
public:
    struct Outcome {
        int bin = -1;  ///< Negative if the numbers there are not steered.
        float light = 0;
    };
    struct Visit {
        Receiver at;
        int before = -1;  ///< The same path's previous visit.
        Outcome direct;
        Outcome bounce;
    };

    void begin(int slots);
    void visited(int count, const Crossroads& at);
    void added(uint32_t slot, Color light, Term term);
    /// Credits each bounce with all the light that its path found later.
    std::span<const Visit> end();

private:
    std::vector<Visit> visits;
    std::vector<int> latest;  ///< By slot.
};

/// It depends on the scene, the camera, the integrator, the film's size and the seed, and on nothing else. Null if
/// guiding would not pay, or if stopped.
std::unique_ptr<const Guide> learn_guide(const SceneData& scene, const View& view, const RenderOptions& options,
                                         const std::stop_token& stop);

}  // namespace lucida
