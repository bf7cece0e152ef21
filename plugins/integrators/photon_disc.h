#pragma once

#include "photon_map.h"
#include "walk.h"

#include <lucida/render/light_paths.h>

namespace lucida {

/// The discs in which a batch of points count photons. Counting all those in a ball leaks light through walls and
/// darkens edges, so only what lies flat and in sight counts, and the camera path goes on for the rest.
class PhotonDiscs {
public:
    PhotonDiscs(Wave& services, const Junction& where, Lanes<Flag> wanted, float disc_radius)
        : wave(services), junction(where), gathers(wanted), radius(disc_radius) {}

    /// Takes the power from photons that lie beyond a wall or behind a panel.
    void drop_hidden(Lanes<Photon> photons) const {
        const Wave::Scope scope(wave);
        const Unwatched unwatched(wave);
        const auto rays = wave.lanes<Ray>(count);
        for_each(count,
                 [=, at = junction.shading.surfaces, from = junction.receivers, near = front, far = back](Lane i) {
                     const bool through = dot(photons[i].wi, far[i] - at[i].position) > 0;
                     const Vec3 own_side = near[i];
                     const Vec3 other_side = far[i];
                     const Illumination toward{.target = select(through, other_side, own_side)};
                     rays.set(i, toward.shadow_ray(photons[i].position, from[i].time));
                 });
        wave.shadow(count, rays, photons[&Photon::power]);
    }

    /// Whether the surface reaches a random place on each disc, flat and in sight.
    Lanes<Flag> probe(Lanes<SampleId> samples) const {
        constexpr float slack = 2 * PhotonMap::flatness;
        const auto reached = wave.lanes<Flag>(count);
        const Wave::Scope scope(wave);
        const Unwatched unwatched(wave);
        const auto rays = wave.lanes<Ray>(count);
        const auto hits = wave.lanes<Hit>(count);
        for_each(count, [=, at = junction.shading.surfaces, from = junction.receivers, origins = front,
                         wanted = gathers, size = radius](Lane i) {
            RandomStream random{hash(RandomStream::of(samples[i]).state, 2)};
            const Vec2 place = uniform_disk({random.next(), random.next()}) * size;
            const Vec3 way = at[i].position - origins[i] + Frame::about(at[i].normal).to_world({place.x, place.y, 0});
            rays.set(i, {origins[i], wanted[i] ? (1 + slack) * length(way) : 0, normalize(way), from[i].time});
        });
        wave.trace(count, rays, hits);
        for_each(count, [=](Lane i) {
            reached.set(i, hits[i].found() && hits[i].t * (1 + slack) > rays[i].t_max * (1 - slack));
        });
        return reached;
    }

private:
    /// Points over the middles of the discs: high enough to see a surface that curves away, and yet under a glass
    /// that stands on it. `side` is 1 for the viewer's; on the other, an opaque surface gives the middle itself.
    Lanes<Vec3> lookouts(float side) const {
        const auto places = wave.lanes<Vec3>(count);
        const Wave::Scope scope(wave);
        const Unwatched unwatched(wave);
        const auto rays = wave.lanes<Ray>(count);
        const auto hits = wave.lanes<Hit>(count);
        const auto at = junction.shading.surfaces;
        const Lobe needed = side > 0 ? Lobe::diffuse : Lobe::transmission;
        for_each(count, [=, points = junction.shading.points, from = junction.receivers, wanted = gathers,
                         size = radius](Lane i) {
            const ShadingPoint point = points[i];
            const Vec3 up = at[i].normal * (side * sign(dot(point.frame.to_world(point.wo), at[i].normal)));
            const float reach = min(wanted[i] ? size : 0, has(point.lobes, needed) ? size : 0);
            rays.set(i, {at[i].leaving(up), reach, up, from[i].time});
        });
        wave.trace(count, rays, hits);
        for_each(count, [=](Lane i) {
            const Ray ray = rays[i];
            const Vec3 raised = ray.origin + ray.direction * (min(hits[i].t, ray.t_max) / 2);
            const Vec3 middle = at[i].position;
            places.set(i, select(ray.t_max > 0, raised, middle));
        });
        return places;
    }

    Wave& wave;
    const Junction& junction;
    Lanes<Flag> gathers;
    float radius;
    int count = junction.shading.count;
    Lanes<Vec3> front = lookouts(1);
    Lanes<Vec3> back = lookouts(-1);
};

}  // namespace lucida
