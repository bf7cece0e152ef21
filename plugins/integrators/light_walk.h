#pragma once

#include "walk.h"

#include <lucida/render/light_paths.h>

namespace lucida {

struct LightPath {
    int owner = 0;      ///< The lane in which it started.
    Color power{};      ///< As it left the light.
    float earlier = 0;  ///< For the integrator.
};

/// A batch of paths from the lights. They stop one segment short, which a camera path or a link adds.
class LightWalk : public Walk<LightPath> {
public:
    LightWalk(Wave& services, const PathLimits& given) : Walk(services, {given.max_depth, given.rr_depth}) {
        --limits.max_depth;
    }

    /// Once `samples` is filled.
    void start(int size, Lanes<float> times) {
        count = limits.max_depth > 0 ? size : 0;
        lights.depart(count, samples, times, departures);
        for_each(count, [from = departures, along = rays, on = paths, own = extras](Lane i) {
            along.set(i, from[i].ray);
            on.set(i, {});
            own.set(i, {i.index(), from[i].power});
        });
        wave.trace(count, rays, hits);
    }

    /// Finds the surfaces, and says whether any path has reached one.
    bool arrive() {
        find_surfaces();
        // Only rays toward a light are lifted to the curved surface.
        for_each(count, [bulges = surfaces[&Surface::bulge]](Lane i) { bulges.set(i, 0); });
        for (int i = 0; !lights.carry_all_light && i < count; ++i) {
            const bool strays = paths[i].depth == 0 && departures[extras[i].owner].distant &&
                                !lights.field.covers(surfaces[i].position);
            if (strays) surfaces.set(i, {});
        }
        return keep_until([last = limits.max_depth](Lane /*i*/) { return last; });
    }

    Lanes<Vec3> to_light() const {
        const auto back = wave.lanes<Vec3>(count);
        for_each(count, [back, along = rays](Lane i) { back.set(i, -along[i].direction); });
        return back;
    }

    /// Samples the materials. Returns how a viewer in each new direction would see them.
    Relay bounce(const Junction& junction, Lanes<Vec3> back, Lanes<Bounce> bounces) const {
        junction.shading.sample(junction.for_bounce, bounces, Transport::from_light);
        const Relay seen = relay(wave, count, surfaces, junction.for_light[&Random::extra], back, bounces[&Bounce::wi]);
        for_each(count, [bounces, found = seen.scattering](Lane i) {
            const Bounce sampled = bounces[i];
            const Color smooth = found[i].value / sampled.pdf;
            const bool is_smooth = has(sampled.lobe, Lobe::smooth) && sampled.pdf > 0;
            bounces.set(i, {sampled.wi, select(is_smooth, smooth, sampled.weight), sampled.pdf, sampled.lobe});
        });
        return seen;
    }

    LightPaths lights{wave};
    Lanes<Departure> departures = wave.lanes<Departure>(room);
};

}  // namespace lucida
