/// Path tracing with next-event estimation and multiple importance sampling, behind `path` and `direct`.
#pragma once

#include <lucida/integrator.h>
#include <lucida/render/direct_light.h>

namespace lucida {

struct PathLimits {
    int max_depth = -1;
    int rr_depth = 5;
    Flag hide_emitters = false;

    template <class T>
    static void declare(Description<T>& about) {
        about.value(&T::max_depth, "max_depth", "Most segments of a path: 1 shows only lights, -1 has no limit")
            .at_least(-1);
        about.value(&T::rr_depth, "rr_depth", "From this depth on, bright paths too may end at random").at_least(1);
        about.value(&T::hide_emitters, "hide_emitters", "Keeps the camera from seeing lights directly");
    }

    /// Roulette ends paths that carry only a faint share of the light, and lifts the survivors to it. Starting at once,
    /// but gently, reaches a given error in rooms about a quarter sooner than lifting all paths to 1 at a fixed depth.
    LUCIDA_KERNEL float survival(float strength, int depth) const {
        const float faint = min(0.04F + 0.08F * static_cast<float>(depth), 0.5F);
        return min(strength / faint, depth >= rr_depth ? 0.98F : 1);
    }
};

/// Keeps a wave of paths going, and fills the lanes of those that end with new ones from the camera.
class PathTracer {
public:
    PathTracer(Wave& services, const PathLimits& given) : wave(services), limits(given) {
        if (limits.max_depth < 0) limits.max_depth = std::numeric_limits<int>::max();
    }

    void run() {
        for (refill(); count > 0; refill()) {
            const Wave::Scope scope(wave);
            const auto surfaces = wave.lanes<Surface>(count);
            wave.surfaces(count, rays, hits, surfaces);
            gather_emission(surfaces);
            if (count > 0) scatter(surfaces);
            wave.trace(count, rays, hits);
        }
    }

private:
    struct Path {
        Color throughput = 1;
        /// Where it last scattered, and the density of the direction taken: infinite if no light sample competes.
        Receiver from{};
        float pdf = infinity;
        float eta = 1;
        int depth = 0;  ///< How often it has scattered.
    };

    void refill() {
        // Whole blocks of camera rays are traced as packets, so the last block is filled up with idle lanes.
        const int first = padded(count);
        const int added = wave.start(Wave::good_size - first, samples.from(first), rays.from(first), hits.from(first));
        if (added == 0) return;
        for (int i = count; i < first; ++i) {
            paths.set(i, {.throughput = 0, .depth = 1});
            rays.set(i, {.t_max = 0});
            hits.set(i, {});
        }
        for_each(added, [fresh = paths.from(first)](Lane i) { fresh.set(i, {}); });
        count = first + added;
    }

    /// Adds the light that the rays have found, and ends the paths that go no further.
    void gather_emission(Lanes<Surface> surfaces) {
        const auto found = wave.lanes<Emission>(count);
        const auto light = wave.lanes<Color>(count);
        const auto empty = wave.lanes<Flag>(count);
        const auto goes_on = wave.lanes<Flag>(count);
        wave.emitted(count, rays, surfaces, paths[&Path::from], found);
        const Flag shows_sky = wave.facts().has_environment && !limits.hide_emitters;
        const int first_shown = limits.hide_emitters ? 1 : 0;
        // At the last depth only a surface that lets the ray straight through can lead to more light.
        const int last = limits.max_depth - (has(wave.facts().lobes, Lobe::straight) || limits.hide_emitters ? 0 : 1);
        for_each(count, [=, paths = paths, hits = hits, end = limits.max_depth](Lane i) {
            const Path path = paths[i];
            const Color seen = path.throughput * found[i].radiance * power_heuristic(path.pdf, found[i].pdf);
            light.set(i, path.depth >= first_shown && path.depth < end ? seen : Color(0));
            empty.set(i, path.depth == 0 && !hits[i].found() && !shows_sky);
            goes_on.set(i, hits[i].found() && path.depth < last);
        });
        wave.add(count, samples, light, Term::emission);
        wave.uncover(count, samples, empty);
        count = Wave::compact(count, goes_on, {samples, rays, paths, surfaces});
    }

    void scatter(Lanes<Surface> surfaces) {
        const auto for_light = wave.lanes<Random>(count);
        const auto for_bounce = wave.lanes<Random>(count);
        wave.random(count, samples, for_light);
        wave.random(count, samples, for_bounce);
        const Shading shading = wave.shade(count, rays[&Ray::direction], surfaces, for_light[&Random::extra]);
        const auto receivers = receivers_of(wave, shading, rays[&Ray::time]);
        add_direct_light(shading, receivers, for_light);

        const auto bounces = wave.lanes<Bounce>(count);
        const auto goes_on = wave.lanes<Flag>(count);
        shading.sample(for_bounce, bounces);
        for_each(count, [=, paths = paths, rays = rays, limits = limits](Lane i) {
            const Surface surface = surfaces[i];
            const Path old = paths[i];
            const Bounce sampled = bounces[i];
            const Bounce bounce =
                select(is_hidden(limits, old, surface), Bounce{rays[i].direction, 1, 1, Lobe::straight}, sampled);
            const Path scattered{old.throughput, receivers[i], has(bounce.lobe, Lobe::specular) ? infinity : bounce.pdf,
                                 old.eta * bounce.eta, old.depth + 1};
            Path path = select(has(bounce.lobe, Lobe::straight), old, scattered);
            path.throughput *= bounce.weight;

            // Radiance inside glass is scaled by eta^2, which the way out undoes.
            const float strength = max_component(path.throughput) * square(path.eta);
            const float survival = limits.survival(strength, path.depth);
            goes_on.set(i, strength > 0 && for_bounce[i].extra < survival && path.depth < limits.max_depth);
            path.throughput = path.throughput / survival;
            paths.set(i, path);
            rays.set(i, surface.bounce(bounce.wi, rays[i].time, has(bounce.lobe, Lobe::straight)));
        });
        count = Wave::compact(count, goes_on, {samples, rays, paths});
    }

    LUCIDA_KERNEL static bool is_hidden(const PathLimits& limits, const Path& path, const Surface& surface) {
        return limits.hide_emitters && path.depth == 0 && surface.light != ObjectId::none;
    }

    void add_direct_light(const Shading& shading, Lanes<Receiver> receivers, Lanes<Random> random) {
        const Wave::Scope scope(wave);
        const auto arriving = wave.lanes<Illumination>(count);
        const auto weights = wave.lanes<Color>(count);
        wave.sample_lights(count, receivers, random, arriving);
        for_each(count, [=, paths = paths, limits = limits, surfaces = shading.surfaces](Lane i) {
            const Path path = paths[i];
            weights.set(i, path.depth + 1 < limits.max_depth && !is_hidden(limits, path, surfaces[i]) ? path.throughput
                                                                                                      : Color(0));
        });
        const DirectLight direct = scatter_light(wave, shading, arriving, weights, rays[&Ray::time]);
        wave.shadow(count, direct.rays, direct.light);
        wave.add(count, samples, direct.light, Term::direct);
    }

    Wave& wave;
    PathLimits limits;
    int count = 0;
    Lanes<SampleId> samples = wave.lanes<SampleId>(Wave::good_size);
    Lanes<Ray> rays = wave.lanes<Ray>(Wave::good_size);
    Lanes<Hit> hits = wave.lanes<Hit>(Wave::good_size);
    Lanes<Path> paths = wave.lanes<Path>(Wave::good_size);
};

}  // namespace lucida
