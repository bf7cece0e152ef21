/// The entry point of the library that renders with CUDA.

#include "cuda/fold.h"

#include <algorithm>

namespace lucida {

int Wave::good_size = 0;

namespace gpu {
namespace {

constexpr int lanes_a_processor = 8192;
/// Enough that the few long paths at the end of a batch cost little.
constexpr int waves_a_batch = 24;

/// Each takes about 3 kB for each lane of its wave. Together they leave half of the card to the scene.
int streams = 1;

void require_card() {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        throw DeviceError("cannot render with CUDA: this machine has no NVIDIA driver");
    }
    int processors = 0;
    if (const cudaError_t status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
        status != cudaSuccess) {
        throw DeviceError(std::string("cannot render with CUDA: ") + cudaGetErrorString(status));
    }
    // Each edit frees a render's memory and asks for it again, so the pool keeps it.
    cudaMemPool_t pool = nullptr;
    uint64_t all = ~uint64_t{0};
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all));
    check(cudaInitDevice(0, 0, 0));
    Wave::good_size = processors * lanes_a_processor;
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    streams = static_cast<int>(std::clamp<std::size_t>(free / 2 / 3000 / Wave::good_size, 1, 4));
}

void require() { [[maybe_unused]] static const bool found = (require_card(), true); }

class CudaAccelerator final : public Accelerator {
public:
    CudaAccelerator(const SceneData& scene, const View& view, const Accumulation& film)
        : upload(scene, view), sums(film) {
        workers = streams;
        good_samples = waves_a_batch * Wave::good_size;
        filter = {store.upload(tabulate(*view.filter, FilterTable::steps)), view.filter->support};
        const float* const quantiles = view.pixel_filter ? store.upload(view.pixel_filter->quantiles) : nullptr;
        for (int worker = 0; worker < workers; ++worker) states.emplace_back(upload).pixel_quantiles = quantiles;
        finish();
    }

    std::optional<RenderStatistics> render(int worker, const TileBatch& batch, const std::stop_token& stop) override {
        WaveState& state = *(WaveState::current = &states[worker]);
        const Wave::Scope scope(state);
        // Another thread, with another stream, may take this memory next.
        const std::shared_ptr<void> drain(nullptr, [](void*) { cudaStreamSynchronize(cudaStreamPerThread); });
        prepare(state, batch);
        state.stop = stop;
        run_integrator(state);
        if (state.next_slot < state.samples.slots) {
            if (stop.stop_requested()) return std::nullopt;
            throw unfinished_samples(upload.view);
        }
        fold(state, filter, sums, batch);
        Counters counters;
        copy(&counters, state.counters, sizeof counters);
        finish();
        return RenderStatistics{static_cast<uint64_t>(state.samples.slots), state.rays, counters.shadow_rays,
                                counters.non_finite_samples};
    }

private:
    void prepare(WaveState& state, const TileBatch& batch) const {
        std::vector<uint32_t> pixels;
        for (const Tile* tile : batch.tiles) {
            const auto [left, top, width, height] = tile->region;
            for (int y = top; y < top + height; ++y) {
                for (int x = left; x < left + width; ++x) pixels.push_back(static_cast<uint32_t>(y) << 16U | x);
            }
        }
        Scratch& scratch = state.scratch;
        const int per_pixel = batch.samples.end - batch.samples.first;
        const std::size_t slots = pixels.size() * per_pixel;
        state.samples = {scratch.upload<uint32_t>(pixels),
                         batch.samples.first,
                         per_pixel,
                         static_cast<int>(slots),
                         scratch.array<double>(3 * slots),
                         scratch.array<Vec2>(slots),
                         sums.layout.has_alpha ? scratch.array<Rgba>(slots) : nullptr};
        clear(state.samples.light, 3 * slots * sizeof(double));
        state.layers.clear();
        for (const Output output : sums.filtered) {
            if (batch.samples.first < samples_for_layers) state.layers.emplace_back(output, scratch.array<Rgba>(slots));
        }
        state.counters = scratch.array<Counters>(1);
        clear(state.counters, sizeof(Counters));
        state.rays = 0;
        state.next_slot = 0;
    }

    void run_integrator(WaveState& state) const {
        Wave wave(state);
        const Wave::Scope scope(wave);
        upload.objects.integrator->render(wave);
    }

    Upload upload;
    const Accumulation& sums;
    Store store;
    FilterTable filter;
    std::deque<WaveState> states;
};

Accelerator* create(const SceneData& scene, const View& view, const Accumulation& sums) {
    return new CudaAccelerator(scene, view, sums);
}

}  // namespace
}  // namespace gpu
}  // namespace lucida

extern "C" const lucida::AcceleratorEntry lucida_accelerator{lucida::gpu::require, lucida::gpu::create};
