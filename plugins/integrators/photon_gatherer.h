#pragma once

#include "photon_disc.h"

namespace lucida {

/// Path tracing as far as the first diffuse surface, whose indirect light comes from photons. If there is light that
/// photons do not carry, paths go on for that alone.
class PhotonGatherer {
public:
    PhotonGatherer(Wave& services, const PathLimits& limits, const PhotonMap& photons)
        : wave(services), walk(services, limits), lights(services), map(photons) {}

    void run() {
        while (walk.refill()) {
            const Wave::Scope scope(wave);
            const auto stages = walk.extras;
            walk.find_surfaces();
            walk.gather_emission([=, field = lights.field, paths = walk.paths, at = walk.surfaces](Lane i,
                                                                                                   Emission found) {
                const Path path = paths[i];
                const float carried = field.density(found.radiance, at[i].primitive == no_index, path.from.position);
                return path.depth > stages[i].served_from && carried > 0 ? 0 : power_heuristic(path.pdf, found.pdf);
            });
            const int deepest = walk.limits.max_depth - 1;
            const int least = lights.carry_all_light ? 0 : deepest;
            if (walk.keep_until([=](Lane i) { return clamp(stages[i].served_from, least, deepest); })) scatter();
        }
    }

private:
    struct Stage {
        /// Photons have brought the light that scatters at this depth of the path or later.
        int served_from = std::numeric_limits<int>::max();
        /// The same, but only if it leaves that surface by a specular bounce.
        int caustics_from = -1;
    };

    /// Few photons fall within a sharp highlight, and those would glare. So photons serve only this share of a
    /// direction that the material picks with density `pdf`, and the path goes on for the rest.
    LUCIDA_KERNEL static float served_share(float pdf) { return min(0.5F / pdf, 1.0F); }

    void scatter() {
        const Junction junction = walk.shade();
        add_direct_light(junction);
        const auto gathers = wave.lanes<Flag>(walk.count);
        for_each(walk.count, [=, stages = walk.extras, paths = walk.paths](Lane i) {
            gathers.set(i,
                        paths[i].depth < stages[i].served_from && has(junction.shading.points[i].lobes, Lobe::diffuse));
        });
        const PhotonDiscs discs(wave, junction, gathers, map.radius);
        add_photons(junction, gathers, discs);

        const auto flat = discs.probe(walk.samples);
        const auto bounces = wave.lanes<Bounce>(walk.count);
        junction.shading.sample(junction.for_bounce, bounces);
        for_each(walk.count, [=, stages = walk.extras, paths = walk.paths, samples = walk.samples,
                              complete = Flag(lights.carry_all_light)](Lane i) {
            const int depth = paths[i].depth;
            const Stage stage = stages[i];
            const Bounce bounce = bounces[i];
            const bool bends = !has(bounce.lobe, Lobe::straight);
            const bool is_caustic = depth == stage.caustics_from && bends && has(bounce.lobe, Lobe::specular);
            const int served_from = is_caustic ? depth : stage.served_from;
            const float chance = gathers[i] && has(bounce.lobe, Lobe::smooth) ? served_share(bounce.pdf) : 0;
            const bool served = unit_float(hash(RandomStream::of(samples[i]).state, 1)) < chance;
            stages.set(i, {served && flat[i] ? depth + 1 : served_from, served ? depth + 1 : stage.caustics_from});
            const bool done = complete && depth >= served_from && bends;
            bounces.set(i, {bounce.wi, bounce.weight * (done ? 0.0F : 1.0F), bounce.pdf, bounce.lobe, bounce.eta});
        });
        walk.go_on(junction, bounces);
    }

    void add_direct_light(const Junction& junction) const {
        walk.add_direct_light(junction, [&](Lanes<Illumination> arriving, Lanes<Color> weights) {
            const auto carried = wave.lanes<float>(walk.count);
            lights.compare(walk.count, junction.receivers, arriving, carried);
            for_each(walk.count, [=, stages = walk.extras, paths = walk.paths](Lane i) {
                weights.set(i, weights[i] * (paths[i].depth >= stages[i].served_from && carried[i] > 0 ? 0.0F : 1.0F));
            });
        });
    }

    void add_photons(const Junction& junction, Lanes<Flag> gathers, const PhotonDiscs& discs) {
        const Wave::Scope scope(wave);
        const int count = walk.count;
        std::array<Lanes<Photon>, PhotonMap::picks> picks;
        for (auto& photons : picks) {
            photons = wave.lanes<Photon>(count);
            for_each(count, [photons](Lane i) { photons.set(i, {.wi = {0, 0, 1}}); });
        }
        for (int i = 0; i < count; ++i) {
            if (!gathers[i]) continue;
            const auto drawn = map.gather(walk.surfaces[i], junction.receivers[i].normal,
                                          walk.limits.max_depth - walk.paths[i].depth - 2,
                                          RandomStream::of(walk.samples[i]).next(), near);
            for (int k = 0; k < PhotonMap::picks; ++k) picks[k].set(i, drawn[k]);
        }

        const auto found = wave.lanes<Scattering>(count);
        const auto light = wave.lanes<Color>(count);
        for_each(count, [light](Lane i) { light.set(i, 0); });
        for (const auto& photons : picks) {
            discs.drop_hidden(photons);
            junction.shading.evaluate(photons[&Photon::wi], found);
            for_each(count, [=, paths = walk.paths, at = walk.surfaces](Lane i) {
                // The density of photons already holds the cosine. The floor is for those from a surface nearby.
                const Photon photon = photons[i];
                const float cosine = max(abs(dot(photon.wi, at[i].normal)), 0.03F);
                const Color sent =
                    paths[i].throughput * found[i].value * photon.power * (served_share(found[i].pdf) / cosine);
                light.set(i, light[i] + (is_black(photon.power) ? Color(0) : sent));
            });
        }
        wave.add(count, walk.samples, light, Term::diffuse);
    }

    Wave& wave;
    Walk<Stage> walk;
    LightPaths lights;
    const PhotonMap& map;
    std::vector<PhotonMap::Neighbour> near;
};

}  // namespace lucida
