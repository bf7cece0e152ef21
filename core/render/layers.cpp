#include "render/layers.h"

#include "film/regions.h"
#include "render/work.h"
#include "steps/steps.h"

namespace lucida {

Sight look_at_places(const World& world, const View& view, Scratch& scratch, int count, Lanes<Vec2> places) {
    const Sight sight{scratch.lanes<Hit>(count), scratch.lanes<Surface>(count), scratch.lanes<float>(count)};
    const Scratch::Scope scope(scratch);
    const auto points = scratch.lanes<FilmPoint>(count);
    const auto times = scratch.lanes<float>(count);
    const auto rays = scratch.lanes<Ray>(count);
    const auto local = scratch.lanes<CameraRay>(count);
    const Vec2 size{static_cast<float>(view.size.width), static_cast<float>(view.size.height)};
    for_each(count, [=](Lane i) {
        points.set(i, {{places[i].x / size.x, places[i].y / size.y}, {0.5F, 0.5F}});
        times.set(i, 0);
    });
    view.make_rays(scratch, count, points, times, rays);
    trace(world, scratch, Query::nearest, true, count, rays, sight.hits);
    find_surfaces(world, scratch, count, rays, sight.hits, sight.surfaces);
    call_alone(scratch, *view.camera, &Camera::rays, count, points, local);
    for_each(count, [=, pose = view.to_world.at(view.shutter_open)](Lane i) {
        sight.distances.set(i, sight.hits[i].t + local[i].near * length(pose.vector(local[i].direction)));
    });
    return sight;
}

void take_filtered_outputs(Wave& wave, int count, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits) {
    WaveState& state = wave.internals();
    const Shading sight = first_sight(wave, count, samples, rays, hits);
    for (std::size_t layer = 0; layer < state.filtered_outputs.size(); ++layer) {
        const auto values = output_values(wave, sight, state.filtered_outputs[layer]);
        Rgba* const slots = state.work->layers[layer] + samples[0].slot;
        for (int i = 0; i < count; ++i) slots[i] = {values[i], 1};
    }
}

void take_unfiltered_outputs(const World& world, const View& view, const NameIds* ids, Scratch& scratch,
                             const Accumulation& sums, const Tile& tile) {
    const Scratch::Scope scope(scratch);
    // A hair off, or in a symmetric view whole diagonals of rays would slip through the seams between walls.
    constexpr Vec2 centre{0.503F, 0.5007F};
    const Region& region = tile.region;
    const auto places = scratch.lanes<Vec2>(tile.pixels());
    for (int i = 0, y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            places.set(i++, {static_cast<float>(x) + centre.x, static_cast<float>(y) + centre.y});
        }
    }
    const Sight sight = look_at_places(world, view, scratch, tile.pixels(), places);
    for (int i = 0; i < tile.pixels(); ++i) {
        const Hit hit = sight.hits[i];
        if (!hit.found()) continue;
        const Surface surface = sight.surfaces[i];
        const int object = world.object_of(hit.instance, hit.primitive);
        const auto pixel = index_in(tile.square, region.x + i % region.width, region.y + i / region.width);
        float* out = sums.centres(tile) + pixel * sums.centre_channels;
        const auto put = [&](auto... values) { ((*out++ = static_cast<float>(values)), ...); };
        for (const Output output : sums.unfiltered) {
            switch (output) {
                case Output::depth:
                    put(sight.distances[i]);
                    break;
                case Output::position:
                    put(surface.position.x, surface.position.y, surface.position.z);
                    break;
                case Output::uv:
                    put(surface.uv.x, surface.uv.y);
                    break;
                case Output::dp_du:
                    put(surface.dpdu.x, surface.dpdu.y, surface.dpdu.z);
                    break;
                case Output::dp_dv:
                    put(surface.dpdv.x, surface.dpdv.y, surface.dpdv.z);
                    break;
                case Output::object_id:
                    put(ids->of_object(object));
                    break;
                case Output::material_id:
                    put(ids->of_material(object, surface.material));
                    break;
                default:
                    put(hit.primitive - world.instances[hit.instance].geometry->tree->member_of(hit.primitive).first);
            }
        }
    }
}

}  // namespace lucida
