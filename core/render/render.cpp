#include "render/fold.h"
#include "render/render_state.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace lucida {
namespace {

class ParallelPass final : public Pass {
public:
    ParallelPass(const RenderState& render, int number) : state(render) { index = number; }

    void parallel(int jobs, const std::function<void(Wave&, int)>& work) override {
        tbb::enumerable_thread_specific<WaveState> waves(std::cref(state.scene->data()), std::cref(state.view));
        tbb::parallel_for(0, jobs, [&](int job) {
            Wave wave(waves.local());
            const Wave::Scope scope(wave);
            work(wave, job);
        });
    }

private:
    const RenderState& state;
};

bool shows(const View& view, Output output) { return std::ranges::count(view.layers, output, &Layer::output) > 0; }

FilmLayout layout_of(const View& view, const RenderOptions& options) {
    return {.size = view.size,
            .crop = view.crop,
            .tile_size = tile_size(view, options),
            .apron = apron_of(*view.filter),
            .has_alpha = view.film->has_alpha,
            .is_grey = view.film->is_grey,
            .has_splats = view.integrator->splats,
            .has_moments = options.noise > 0 || shows(view, Output::variance),
            .layers = view.layers};
}

}  // namespace

RenderState::RenderState(std::shared_ptr<const Scene> rendered, RenderOptions wanted)
    : scene(std::move(rendered)),
      options(std::move(wanted)),
      view(scene->data(), options),
      sums(layout_of(view, options)),
      waves(std::cref(scene->data()), std::cref(view)) {
    if (options.noise > 0 && (view.integrator->samples_per_pass > 0 || view.integrator->splats)) {
        throw SceneError({}, "adaptive sampling cannot judge the noise of " + title_of(*view.made_integrator->node) +
                                 ", whose pixels share paths from the lights");
    }
    if (options.device == Device::cuda) accelerator = make_accelerator(scene->data(), view, sums);
    sums.metadata = {{"lucida:version", LUCIDA_VERSION}, {"lucida:seed", std::to_string(view.seed)}};
    if (shows(view, Output::object_id) || shows(view, Output::material_id))
        ids = std::make_unique<NameIds>(scene->data());
    if (shows(view, Output::object_id)) sums.metadata["lucida:object_ids"] = ids->object_list();
    if (shows(view, Output::material_id)) sums.metadata["lucida:material_ids"] = ids->material_list();
}

std::unique_ptr<PassData> RenderState::begin_pass(int sample) const {
    if (view.integrator->samples_per_pass <= 0) return nullptr;
    ParallelPass pass(*this, sample / view.integrator->samples_per_pass);
    return view.integrator->begin_pass(pass);
}

Render::Render(std::shared_ptr<const Scene> scene, const RenderOptions& options)
    : state(std::make_unique<RenderState>(std::move(scene), options)) {}
Render::~Render() = default;

bool Render::run(const std::stop_token& stop, const std::function<void(const Progress&)>& report) {
    return run({Shard{}.tiles_of(state->sums)}, stop, report);
}

bool Render::run(const Share& share, const std::stop_token& stop, const std::function<void(const Progress&)>& report) {
    return run_passes(*state, share, stop, report);
}

Image Render::image() const { return state->sums.image(); }
Accumulation& Render::sums() { return state->sums; }
const Accumulation& Render::sums() const { return state->sums; }
bool Render::has_passes() const { return state->view.integrator->samples_per_pass > 0; }

RenderStatistics Render::statistics() const {
    const std::scoped_lock lock(state->mutex);
    return state->statistics;
}

Size Render::size() const { return state->view.size; }
Region Render::crop() const { return state->view.crop; }
int Render::samples() const { return state->view.samples; }
uint32_t Render::seed() const { return state->view.seed; }
NodePtr Render::camera() const { return state->view.camera_node; }

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace lucida
