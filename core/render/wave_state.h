/// What one thread's Wave works with.
#pragma once

#include <lucida/render/layer.h>

#include "scene/scene_data.h"
#include "trace/shuffle.h"

namespace lucida {

class Recorder;
class Trial;
class Work;
struct Guide;
struct View;

struct WaveState {
    WaveState(const SceneData& rendered, const View& seen) : scene(rendered), view(seen) {}

    const SceneData& scene;
    const View& view;
    Scratch scratch;
    Work* work = nullptr;  ///< Null in an integrator's own pass.
    const PassData* pass_data = nullptr;
    std::span<const Output> filtered_outputs;
    const Guide* guide = nullptr;
    Trial* trial = nullptr;  ///< Set while a guide is being learned.
    Recorder* recorder = nullptr;
    uint64_t rays = 0;
    uint64_t shadow_rays = 0;
};

/// Runs a batch method of a camera, sampler or filter.
template <class Interface, class In, class Out>
void call_alone(Scratch& scratch, const Interface& object, void (Interface::*method)(const Batch<In, Out>&) const,
                int count, Lanes<In> in, Lanes<Out> out) {
    const Scratch::Scope scope(scratch);
    (object.*method)({count, in, out, same_row(scratch, object.rows.data(), object.row_words)});
}

}  // namespace lucida
