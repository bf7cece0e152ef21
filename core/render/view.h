/// The camera, film, sampler and integrator of one render: the scene's, as its options change them.
#pragma once

#include <lucida/camera.h>
#include <lucida/integrator.h>
#include <lucida/render/render.h>

#include "render/pixel_filter.h"
#include "scene/scene_data.h"

namespace lucida {

struct SampleRange {
    int first = 0;
    int end = 0;

    /// From `sample` to the end of its block, or of the range.
    SampleRange block_at(int sample) const {
        return {sample, min((sample / samples_per_block + 1) * samples_per_block, end)};
    }
};

struct View {
    /// Throws SceneError.
    View(const SceneData& scene, const RenderOptions& options);

    /// World rays for points of the film, at shares of the time for which the shutter is open.
    void make_rays(Scratch& scratch, int count, Lanes<FilmPoint> points, Lanes<float> shutter, Lanes<Ray> out) const;

    NodePtr camera_node;
    MadePtr made_camera;
    MadePtr made_integrator;
    const Camera* camera = nullptr;
    const Film* film = nullptr;
    const Filter* filter = nullptr;
    const Sampler* sampler = nullptr;
    const Integrator* integrator = nullptr;

    std::vector<Layer> layers;
    /// For denoising; `filter` then points here.
    std::unique_ptr<PixelFilter> pixel_filter;

    Motion to_world;
    float shutter_open = 0;
    float shutter_length = 0;
    ObjectId medium = ObjectId::none;
    Size size;
    Region crop;
    int samples = 0;
    uint32_t seed = 0;
};

inline SceneError unfinished_samples(const View& view) {
    return {view.made_integrator->node->origin, "the integrator returned before Wave::start gave zero"};
}

}  // namespace lucida
