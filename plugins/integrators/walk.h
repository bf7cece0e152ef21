/// The steps of a batch of paths, from which the path tracers are put together.
#pragma once

#include <lucida/integrator.h>
#include <lucida/render/direct_light.h>
#include <lucida/render/steering.h>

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
        // Close to the last bounce, there is little work left to save.
        if (depth >= max_depth - 2) return 1;
        return min(strength / faint, depth >= rr_depth ? 0.98F : 1);
    }
};

/// Numbers for as many steps as a path turns out to need. They are not stratified.
struct RandomStream {
    uint32_t state = 0;

    LUCIDA_KERNEL static RandomStream of(SampleId sample) {
        return {hash(hash(sample.pixel, sample.index), sample.dimension)};
    }
    LUCIDA_KERNEL float next() { return unit_float(hash(state += 0x9e3779b9U)); }
};

struct Path {
    Color throughput = 1;
    /// Where it last scattered, and the density of the direction taken: infinite if no other strategy competes.
    Receiver from{};
    float pdf = infinity;
    /// Takes out of the throughput what says nothing of the light to come: refraction's eta^2, and steering.
    float unscale = 1;
    int depth = 0;  ///< How often it has scattered.
};

/// The points where the paths scatter.
struct Junction {
    Shading shading;
    Lanes<Receiver> receivers;
    Lanes<Random> for_light;     ///< Its `extra` has resolved the wrappers.
    Lanes<Random> for_bounce;    ///< Its `extra` is kept for the roulette.
    Lanes<Steering> steering{};  ///< Null unless `may_steer`.
};

/// `Extra` is what the integrator itself keeps for each path.
template <LaneValue Extra>
class Walk {
public:
    Walk(Wave& services, const PathLimits& given) : wave(services), limits(given) {
        if (limits.max_depth < 0) limits.max_depth = std::numeric_limits<int>::max();
    }

    /// Fills the free lanes with paths from the camera, and says whether there are any paths.
    bool refill(Extra fresh = {}) {
        // Whole blocks of camera rays are traced as packets, so the last block is filled up with idle lanes.
        const int first = padded(count);
        const int added = wave.start(room - first, samples.from(first), rays.from(first), hits.from(first));
        if (added == 0) return count > 0;
        for_each_exactly(first - count,
                         [used = count, on = paths, own = extras, along = rays, met = hits] LUCIDA_GPU(Lane k) {
                             const int i = used + k.index();
                             on.set(i, {.throughput = 0, .depth = 1});
                             own.set(i, {});
                             along.set(i, {.t_max = 0, .direction = {0, 0, 1}});
                             met.set(i, {});
                         });
        for_each(added, [fresh, new_paths = paths.from(first), new_extras = extras.from(first)] LUCIDA_GPU(Lane i) {
            new_paths.set(i, {});
            new_extras.set(i, fresh);
        });
        count = first + added;
        return true;
    }

    void find_surfaces() const { wave.surfaces(count, rays, hits, surfaces); }

    /// Adds the light that the rays have found, times `weigh(Lane, Emission)`.
    template <class Weigh>
    void gather_emission(Weigh weigh) const {
        const Wave::Scope scope(wave);
        const auto found = wave.lanes<Emission>(count);
        const auto light = wave.lanes<Color>(count);
        const auto empty = wave.lanes<Flag>(count);
        wave.emitted(count, rays, surfaces, paths[&Path::from], found);
        const Flag shows_sky = wave.facts().has_environment && !limits.hide_emitters;
        const int first_shown = limits.hide_emitters ? 1 : 0;
        for_each(count, [=, on = paths, at = surfaces, end = limits.max_depth] LUCIDA_GPU(Lane i) {
            const Path path = on[i];
            const bool shown = path.depth >= first_shown && path.depth < end;
            const float weight = weigh(i, found[i]);
            light.set(i, path.throughput * found[i].radiance * (shown ? weight : 0));
            empty.set(i, path.depth == 0 && at[i].primitive == no_index && !shows_sky);
        });
        wave.add(count, samples, light, Term::emission);
        wave.uncover(count, samples, empty);
    }

    /// The same, where only samples of the lights compete.
    void gather_emission() const {
        gather_emission(
            [on = paths] LUCIDA_GPU(Lane i, Emission found) { return power_heuristic(on[i].pdf, found.pdf); });
    }

    /// Ends the paths that have missed, or reached the depth `last(Lane)`. Says whether any is left. If no more
    /// than the share `may_idle` ends, they keep their lanes, and carry no light.
    template <class Last>
    bool keep_until(Last last, float may_idle = 0) {
        // A surface that lets the ray straight through can still lead to a light.
        const int grace = has(wave.facts().lobes, Lobe::straight) || limits.hide_emitters ? 1 : 0;
        const auto goes_on = wave.lanes<Flag>(count);
        for_each(count, [=, on = paths, at = surfaces] LUCIDA_GPU(Lane i) {
            const int end = last(i);
            goes_on.set(i, at[i].primitive != no_index && on[i].depth - grace < end);
        });
        if (may_idle > 0 &&
            static_cast<float>(count - Wave::compact(count, goes_on, {})) <= may_idle * static_cast<float>(count)) {
            for_each_exactly(count, [goes_on, throughputs = paths[&Path::throughput]] LUCIDA_GPU(Lane i) {
                if (!goes_on[i]) throughputs.set(i, 0);
            });
            return true;
        }
        count = Wave::compact(count, goes_on, {samples, rays, paths, extras, surfaces});
        return count > 0;
    }

    bool keep_hits(float may_idle = 0) {
        return keep_until([last = limits.max_depth - 1] LUCIDA_GPU(Lane /*i*/) { return last; }, may_idle);
    }

    Junction shade() const {
        const auto for_light = wave.lanes<Random>(count);
        const auto for_bounce = wave.lanes<Random>(count);
        wave.random(count, samples, for_light);
        wave.random(count, samples, for_bounce);
        const Shading shading = wave.shade(count, rays[&Ray::direction], surfaces, for_light[&Random::extra]);
        for_each_exactly(limits.hide_emitters ? count : 0,
                         [on = paths, at = surfaces, points = shading.points] LUCIDA_GPU(Lane i) {
                             if (on[i].depth > 0 || at[i].light == ObjectId::none) return;
                             points.set(i, {.frame = points[i].frame, .wo = points[i].wo, .lobes = Lobe::straight});
                         });
        const auto steering = may_steer ? wave.lanes<Steering>(count) : Lanes<Steering>{};
        if constexpr (may_steer) for_each(count, [=](Lane i) { steering.set(i, {}); });
        return {shading, receivers_of(wave, shading, rays[&Ray::time]), for_light, for_bounce, steering};
    }

    void steer(const Junction& junction) const {
        if constexpr (may_steer) {
            lucida::steer(wave, count,
                          {samples, paths[&Path::depth], junction.receivers,
                           junction.shading.points[&ShadingPoint::lobes], junction.for_light, junction.for_bounce},
                          junction.steering);
        }
    }

    /// The throughput of the paths that are short enough for one more segment; black for the others.
    Lanes<Color> open_throughputs() const {
        const auto weights = wave.lanes<Color>(count);
        for_each(count, [=, on = paths, end = limits.max_depth] LUCIDA_GPU(Lane i) {
            weights.set(i, on[i].throughput * (on[i].depth + 1 < end ? 1.0F : 0.0F));
        });
        return weights;
    }

    /// Takes one sample of the lights for each path. `lower(Lanes<Illumination>, Lanes<Color>)` may lower the
    /// weights of some.
    template <class Restrict>
    void add_direct_light(const Junction& junction, Restrict lower) const {
        const Wave::Scope scope(wave);
        const auto arriving = wave.lanes<Illumination>(count);
        const auto weights = open_throughputs();
        wave.sample_lights(count, junction.receivers, junction.for_light, arriving);
        lower(arriving, weights);
        [[maybe_unused]] const auto steering = junction.steering;
        if constexpr (may_steer) {
            for_each(count, [=, pdfs = arriving[&Illumination::pdf]](Lane i) {
                weights.set(i, weights[i] * steering[i].light_weight);
                pdfs.set(i, pdfs[i] * steering[i].light_samples);
            });
        }
        const DirectLight direct = scatter_light(wave, junction.shading, arriving, weights, rays[&Ray::time]);
        if constexpr (may_steer)
            for_each(count, [=](Lane i) { direct.light.set(i, steering[i].thinned(direct.light[i])); });
        wave.shadow(count, direct.rays, direct.light);
        wave.add(count, samples, direct.light, Term::direct);
    }

    void add_direct_light(const Junction& junction) const {
        add_direct_light(junction, [](Lanes<Illumination> /*arriving*/, Lanes<Color> /*weights*/) {});
    }

    /// Follows the bounces, plays the roulette, and traces the rays that are left.
    void go_on(const Junction& junction, Lanes<Bounce> bounces) {
        const auto goes_on = wave.lanes<Flag>(count);
        for_each(count, [=, on = paths, along = rays, at = surfaces, limit = limits] LUCIDA_GPU(Lane i) {
            const Bounce bounce = bounces[i];
            const Path old = on[i];
            const Steering steering = may_steer ? junction.steering[i] : Steering{};
            const Path scattered{old.throughput, junction.receivers[i],
                                 has(bounce.lobe, Lobe::specular) ? infinity : bounce.pdf / steering.light_samples,
                                 old.unscale * square(bounce.eta), old.depth + 1};
            Path path = select(has(bounce.lobe, Lobe::straight), old, scattered);
            path.throughput *= bounce.weight * steering.bounce_weight;
            path.unscale /= steering.bounce_weight;
            const float strength = max_component(path.throughput) * path.unscale;
            const float survival = max(limit.survival(strength, path.depth), path.depth == old.depth ? 1.0F : 0.0F);
            const float chance = path.depth < limit.max_depth ? survival : 0;
            const Ray next = at[i].bounce(bounce.wi, along[i].time, has(bounce.lobe, Lobe::straight));
            goes_on.set(i, min(strength, chance - junction.for_bounce[i].extra) > 0);
            path.throughput = path.throughput / survival;
            on.set(i, path);
            along.set(i, next);
        });
        count = Wave::compact(count, goes_on, {samples, rays, paths, extras});
        wave.trace(count, rays, hits);
    }

    Wave& wave;
    PathLimits limits;
    int room = Wave::good_size;
    int count = 0;
    Lanes<SampleId> samples = wave.lanes<SampleId>(room);
    Lanes<Ray> rays = wave.lanes<Ray>(room);
    Lanes<Hit> hits = wave.lanes<Hit>(room);
    Lanes<Surface> surfaces = wave.lanes<Surface>(room);
    Lanes<Path> paths = wave.lanes<Path>(room);
    Lanes<Extra> extras = wave.lanes<Extra>(room);
};

}  // namespace lucida
