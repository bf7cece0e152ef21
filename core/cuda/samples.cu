/// Where samples begin, and where their light is gathered.

#include "cuda/wave_state.h"
#include "render/sample_steps.h"
#include "steps/steps.h"

namespace lucida {
namespace {

void make_rays(Wave& wave, int count, Lanes<SampleId> samples, Lanes<Ray> rays) {
    const WaveState& state = wave.internals();
    const View& view = state.upload.view;
    const auto numbers = wave.lanes<Random>(count);
    const auto points = wave.lanes<FilmPoint>(count);
    const auto local = wave.lanes<CameraRay>(count);
    wave.random(count, samples, numbers);
    const Vec2 scale{1 / static_cast<float>(view.size.width), 1 / static_cast<float>(view.size.height)};
    for_each_exactly(count, [=, all = state.samples, quantiles = state.pixel_quantiles] LUCIDA_GPU(Lane i) {
        const uint32_t slot = samples[i].slot;
        const uint32_t pixel = all.pixels[slot / all.per_pixel];
        Random u = numbers[i];
        all.jitter[slot] = quantiles != nullptr ? Vec2{0.5F, 0.5F} : u.direction;
        if (quantiles != nullptr) u.direction = PixelFilter::placed(quantiles, u.direction);
        points.set(i, film_point({static_cast<float>(pixel & 0xffffU), static_cast<float>(pixel >> 16U)}, u, scale));
    });
    if (view.shutter_length > 0) wave.random(count, samples, numbers);
    state.upload.objects.call(state.upload.objects.camera, &Camera::rays, count, points, local);
    for_each_exactly(count, [=, pose = state.upload.camera, open = view.shutter_open,
                             length = view.shutter_length] LUCIDA_GPU(Lane i) {
        const float time = length > 0 ? open + length * numbers[i].choice : open;
        rays.set(i, in_world(pose.at(time), local[i], time));
    });
}

}  // namespace

void Wave::random(int count, Lanes<SampleId> samples, Lanes<Random> out) {
    const Scope scope(*this);
    const auto queries = lanes<SampleQuery>(count);
    for_each_exactly(count, [=, dimensions = samples[&SampleId::dimension]] LUCIDA_GPU(Lane i) {
        const SampleId sample = samples[i];
        queries.set(i, query_of(sample));
        dimensions.set(i, sample.dimension + 1);
    });
    state.upload.objects.call(state.upload.objects.sampler, &Sampler::sample, count, queries, out);
}

int Wave::start(int room, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits) {
    const int count = min(room / block_size * block_size, state.samples.slots - state.next_slot);
    if (count <= 0 || state.stop.stop_requested()) return 0;
    const Scope scope(*this);
    const int first = std::exchange(state.next_slot, state.next_slot + count);
    for_each_exactly(count, [=, all = state.samples, seed = hash(state.upload.view.seed, 0)] LUCIDA_GPU(Lane i) {
        const uint32_t slot = first + i.index();
        const uint32_t pixel = all.pixels[slot / all.per_pixel];
        samples.set(i, {slot, pixel_seed(static_cast<int>(pixel & 0xffffU), static_cast<int>(pixel >> 16U), seed),
                        all.first_index + slot % all.per_pixel});
        if (all.coverage != nullptr) all.coverage[slot] = {1, 1};
    });
    make_rays(*this, count, samples, rays);
    trace(count, rays, hits, Coherence::coherent);
    if (state.layers.empty()) return count;

    const Shading sight = first_sight(*this, count, samples, rays, hits);
    for (const auto& layer : state.layers) {
        const auto values = output_values(*this, sight, layer.first);
        for_each_exactly(
            count, [values, slots = layer.second + first] LUCIDA_GPU(Lane i) { slots[i.index()] = {values[i], 1}; });
    }
    return count;
}

void Wave::add(int count, Lanes<SampleId> samples, Lanes<Color> light, Term /*term*/) {
    for_each_exactly(count, [=, sums = state.samples.light] LUCIDA_GPU(Lane i) {
        const Color more = light[i];
        if (is_black(more)) return;
        for (int c = 0; c < 3; ++c) atomicAdd(sums + std::size_t{3} * samples[i].slot + c, double{more[c]});
    });
}

void Wave::uncover(int count, Lanes<SampleId> samples, Lanes<Flag> empty) {
    if (state.samples.coverage == nullptr) return;
    for_each_exactly(count, [=, coverage = state.samples.coverage] LUCIDA_GPU(Lane i) {
        if (empty[i]) coverage[samples[i].slot] = {0, 0};
    });
}

}  // namespace lucida
