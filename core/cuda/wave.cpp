/// Those of a Wave's services that launch no kernel of their own.

#include <lucida/render/light_paths.h>

#include "cuda/wave_state.h"
#include "render/shading_point.h"

namespace lucida {

gpu::Answer::Answer() {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(int)));
    number = {static_cast<int*>(memory), cudaFreeHost};
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    written = {event, cudaEventDestroy};
}

void gpu::Answer::expect() const { check(cudaEventRecord(written.get(), cudaStreamPerThread)); }

int gpu::Answer::await() const {
    check(cudaEventSynchronize(written.get()));
    return *number;
}

thread_local WaveState* WaveState::current = nullptr;

Wave::Scope::Scope(Wave& wave) : Scope(wave.state) {}
Wave::Scope::Scope(WaveState& wave) : state(wave), mark(wave.scratch.mark()) {}
Wave::Scope::~Scope() { state.scratch.release(mark); }

Columns Wave::columns(int count, int width) {
    return {state.scratch.array<Word>(static_cast<std::size_t>(padded(count)) * width),
            std::ptrdiff_t{width} * block_size, width};
}

const SceneFacts& Wave::facts() const { return state.upload.scene.facts; }
const PassData* Wave::pass_data() const { return nullptr; }
ObjectId Wave::camera_medium() const { return state.upload.view.medium; }
const Object& Wave::object(ObjectId id) const { return *state.upload.scene.table[id].object; }
bool has_wrappers(const WaveState& wave) { return wave.upload.objects.wrapper_depth > 0; }

// The inspector follows its one sample on the CPU.
bool Wave::inspected() const { return false; }
Unwatched::Unwatched(Wave& wave) : state(wave.internals()), recorder(nullptr) {}
Unwatched::~Unwatched() {}

void Wave::trace(int count, Lanes<Ray> rays, Lanes<Hit> hits, Coherence /*coherence*/) {
    gpu::trace(state, count, rays, hits);
    state.rays += count;
}

std::span<const detail::BoundGroup> Wave::bind_kind(Kind kind, int count, Lanes<ObjectId> objects, Lanes<Surface> at) {
    const auto plan = state.upload.objects.plans.find(kind);
    if (plan == state.upload.objects.plans.end()) return {};
    return gpu::bind(state, plan->second, count, objects, at);
}

void detail::dispatch(WaveState& /*state*/, std::span<const BoundGroup> groups, Columns in, Columns out,
                      const void* context, void (*call)(const void*, const BoundGroup&, Columns, Columns)) {
    for (const BoundGroup& group : groups) call(context, group, in, out);
}

}  // namespace lucida
