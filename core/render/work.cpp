#include "render/work.h"

#include "film/regions.h"
#include "guide/guide.h"
#include "render/layers.h"
#include "render/recorder.h"
#include "render/sample_steps.h"

#include <algorithm>

namespace lucida {
namespace {

/// Flushes denormals to zero while it lives: they are slow, and padding lanes are full of them.
class FlushDenormals {
#if defined(__SSE3__)
public:
    FlushDenormals() { __builtin_ia32_ldmxcsr(saved | flush_results | flush_inputs); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { __builtin_ia32_ldmxcsr(saved); }

private:
    static constexpr unsigned flush_results = 0x8000;
    static constexpr unsigned flush_inputs = 0x40;
    unsigned saved = __builtin_ia32_stmxcsr();
#endif
};

/// Samples that cannot reach the crop are taken only for their paths from the lights.
void skip_rays_beyond_crop(const View& view, int count, Lanes<FilmPoint> points, Lanes<Ray> rays) {
    const Region reach = grown(view.crop, widest_apron + 1);
    for_each(count, [=, size = view.size, lengths = rays[&Ray::t_max]](Lane i) {
        const int x = static_cast<int>(points[i].film.x * static_cast<float>(size.width)) - reach.x;
        const int y = static_cast<int>(points[i].film.y * static_cast<float>(size.height)) - reach.y;
        lengths.set(i, x >= 0 && y >= 0 && x < reach.width && y < reach.height ? lengths[i] : 0);
    });
}

}  // namespace

Work::Work(WaveState& wave, const Region& region, SampleRange samples, std::stop_token stop)
    : range(samples),
      state(wave),
      stop_token(std::move(stop)),
      next_block(block_at(samples.first)),
      next_sample(samples.first) {
    Scratch& scratch = wave.scratch;
    pixels = {scratch.array<Pixel>(region.width * region.height),
              static_cast<std::size_t>(region.width * region.height)};
    // In squares of the film's own grid, so that a block of rays is coherent, and a crop keeps the order.
    constexpr int square = 4;
    auto next = pixels.begin();
    for (int top = region.y / square * square; top < region.y + region.height; top += square) {
        for (int left = region.x / square * square; left < region.x + region.width; left += square) {
            for (int y = max(top, region.y); y < min(top + square, region.y + region.height); ++y) {
                for (int x = max(left, region.x); x < min(left + square, region.x + region.width); ++x) {
                    *next++ = {x, y};
                }
            }
        }
    }
    slots = static_cast<int>(pixels.size()) * (range.end - range.first);
    jitter = scratch.lanes<Vec2>(slots);
    light = scratch.array<Rgba>(slots);
    if (wave.view.film->has_alpha) coverage = scratch.array<Rgba>(slots);
    if (range.first < samples_for_layers) {
        for (std::size_t i = 0; i < wave.filtered_outputs.size(); ++i) layers.push_back(scratch.array<Rgba>(slots));
    }
}

bool Work::run() {
    const Scratch::Scope scope(state.scratch);
    [[maybe_unused]] const FlushDenormals flush;
    state.work = this;
    Wave wave(state);
    state.view.integrator->render(wave);
    state.work = nullptr;
    if (next_slot < slots) {
        if (stop_token.stop_requested()) return false;
        throw unfinished_samples(state.view);
    }
    for (int slot = 0; slot < slots; ++slot) {
        if (is_finite(light[slot].color)) continue;
        ++non_finite;
        light[slot] = {0, 0};
        if (coverage != nullptr) coverage[slot] = {0, 0};
    }
    return true;
}

void Work::name_samples(int count, Lanes<SampleId> samples, Lanes<Vec2> corners) {
    const auto xs = state.scratch.lanes<int>(count + block_size);
    const auto ys = state.scratch.lanes<int>(count + block_size);
    const auto indices = state.scratch.lanes<uint32_t>(count + block_size);
    // A pixel's run of samples is written whole, and the next one's covers what is too much.
    static_assert(samples_per_block <= block_size);
    for (int i = 0; i < count;) {
        const Pixel pixel = pixels[next_pixel];
        const int first = next_sample;
#pragma omp simd
        for (int k = 0; k < samples_per_block; ++k) {
            (xs.data + i)[k] = pixel.x;
            (ys.data + i)[k] = pixel.y;
            (indices.data + i)[k] = first + k;
        }
        next_sample = min(next_block.end, first + count - i);
        i += next_sample - first;
        if (next_sample < next_block.end) continue;
        if (++next_pixel == pixels.size()) {
            next_pixel = 0;
            next_block = block_at(next_block.end);
        }
        next_sample = next_block.first;
    }
    for_each(count, [=, first = next_slot, seed = hash(state.view.seed, 0)](Lane i) {
        samples.set(i, {static_cast<uint32_t>(first + i.index()), pixel_seed(xs[i], ys[i], seed), indices[i], 0});
        corners.set(i, {static_cast<float>(xs[i]), static_cast<float>(ys[i])});
    });
    std::fill_n(light + next_slot, count, Rgba{});
    if (coverage != nullptr) std::fill_n(coverage + next_slot, count, Rgba{1, 1});
    next_slot += count;
}

int Wave::start(int room, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits) {
    if (state.work == nullptr || state.work->stop_token.stop_requested()) return 0;
    Work& work = *state.work;
    const View& view = state.view;
    const int count = min(room / block_size * block_size, work.slots - work.next_slot);
    if (count <= 0) return 0;

    const Scope scope(*this);
    const auto jitter = work.jitter.from(work.next_slot);
    const auto points = lanes<FilmPoint>(count);
    const auto numbers = lanes<Random>(count);
    const bool takes_layers = !work.layers.empty() && work.next_block.first < samples_for_layers;
    work.name_samples(count, samples, points[&FilmPoint::film]);
    random(count, samples, numbers);
    if (view.pixel_filter) view.pixel_filter->place(count, numbers[&Random::direction]);
    const Vec2 scale{1 / static_cast<float>(view.size.width), 1 / static_cast<float>(view.size.height)};
    for_each(count, [=](Lane i) {
        points.set(i, film_point(points[i].film, numbers[i], scale));
        jitter.set(i, numbers[i].direction);
    });
    if (view.shutter_length > 0) random(count, samples, numbers);
    const auto shutter = numbers[&Random::choice];
    if (const auto fixed = state.pass_data != nullptr ? state.pass_data->shutter : std::nullopt) {
        for_each(count, [=, share = *fixed](Lane i) { shutter.set(i, share); });
    }
    view.make_rays(state.scratch, count, points, shutter, rays);
    if (view.integrator->splats) skip_rays_beyond_crop(view, count, points, rays);
    trace(count, rays, hits, Coherence::coherent);
    if (takes_layers) take_filtered_outputs(*this, count, samples, rays, hits);
    return count;
}

void Wave::add(int count, Lanes<SampleId> samples, Lanes<Color> light, Term term) {
    const Scope scope(*this);
    const auto marks = lanes<Flag>(count);
    for_each(count, [=](Lane i) { marks.set(i, !is_black(light[i])); });
    Rgba* const sums = state.work->light;
    const LaneList lit = marked_lanes(state.scratch, count, marks);
    for (const int i : lit) sums[samples[i].slot].color += light[i];
    for (const int i : state.trial != nullptr ? lit : LaneList{}) state.trial->added(samples[i].slot, light[i], term);
    if (inspected()) state.recorder->added(count, light, term);
}

void Wave::uncover(int count, Lanes<SampleId> samples, Lanes<Flag> empty) {
    if (state.work->coverage == nullptr) return;
    const Scope scope(*this);
    for (const int i : marked_lanes(state.scratch, count, empty)) state.work->coverage[samples[i].slot] = {0, 0};
}

void Wave::splat(int count, Lanes<Vec2> film, Lanes<Color> light) {
    const View& view = state.view;
    std::vector<Splat>& splats = state.work->splats;
    for (int i = 0; i < count; ++i) {
        if (is_black(light[i])) continue;
        if (!is_finite(light[i]) || !is_finite(film[i].x + film[i].y)) {
            ++state.work->non_finite;
            continue;
        }
        const std::size_t first = splats.size();
        splats.push_back({film[i], light[i]});
        // The filters of the outermost pixels reach past the film, so light near an edge is mirrored in it.
        for (const auto& [axis, pixels] : {std::pair{&Vec2::x, view.size.width}, {&Vec2::y, view.size.height}}) {
            const float place = film[i].*axis;
            if (min(place, 1 - place) * static_cast<float>(pixels) >= view.filter->support) continue;
            for (std::size_t k = first, end = splats.size(); k < end; ++k) {
                splats.emplace_back(Splat{splats[k]}).film.*axis = place < 0.5F ? -place : 2 - place;
            }
        }
    }
}

}  // namespace lucida
