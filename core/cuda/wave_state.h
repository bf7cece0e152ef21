/// What one stream's Wave works with. The host only queues its steps; it waits for nothing but the count that
/// `compact` returns, and gets that while the lanes are still being moved.
#pragma once

#include "cuda/stage.h"

#include <stop_token>

namespace lucida {
namespace gpu {

/// A number that a kernel writes straight into the host's memory.
class Answer {
public:
    Answer();

    int* place() const { return number.get(); }
    /// Call after queuing that kernel.
    void expect() const;
    int await() const;

private:
    std::shared_ptr<int> number;
    std::shared_ptr<CUevent_st> written;
};

struct Counters {
    unsigned long long shadow_rays = 0;
    unsigned long long non_finite_samples = 0;
};

/// The samples of a TileBatch, in slots by pixel and then by sample. The pointers are into the GPU's memory.
struct Samples {
    const uint32_t* pixels = nullptr;  ///< The row in the upper half, and the column in the lower.
    int first_index = 0;
    int per_pixel = 0;
    int slots = 0;
    /// Three for each slot. Sums of floats are exact in a double, but for the last of 53 bits, so the order in which
    /// the branches of a path arrive does not show.
    double* light = nullptr;
    Vec2* jitter = nullptr;
    Rgba* coverage = nullptr;  ///< Null if the film has no alpha.
};

}  // namespace gpu

struct WaveState {
    explicit WaveState(const gpu::Upload& shared) : upload(shared) {}

    /// The one whose integrator this thread is running.
    static thread_local WaveState* current;

    const gpu::Upload& upload;
    gpu::Scratch scratch;
    gpu::Answer answer;
    gpu::Counters* counters = nullptr;
    uint64_t rays = 0;

    gpu::Samples samples;
    int next_slot = 0;
    std::stop_token stop;
    std::vector<std::pair<Output, Rgba*>> layers;
    const float* pixel_quantiles = nullptr;  ///< Those of the view's PixelFilter, if it has one.
};

namespace gpu {

/// `at` may be null, and textures are then left at their averages.
std::span<const detail::BoundGroup> bind(WaveState& state, const Plan& plan, int count, Lanes<ObjectId> objects,
                                         Lanes<Surface> at);

/// With `light`, it looks for any hit, and skips the lanes that are black. In a scene without pieces `hits` may then be
/// null, and the light of a ray that hits is put out.
void trace(WaveState& state, int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Color> light = {});

}  // namespace gpu
}  // namespace lucida
