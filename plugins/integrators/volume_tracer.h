/// Path tracing through media, behind `volpath` and `volpathmis`.
#pragma once

#include "path_tracer.h"
#include "tracking.h"

#include <lucida/render/light_paths.h>

namespace lucida {

struct VolumeTracer {
    VolumeTracer(Wave& services, const PathLimits& limits) : wave(services), walk(services, limits) {}

    void run() {
        while (walk.refill({.medium = wave.camera_medium()})) {
            const Wave::Scope scope(wave);
            walk.find_surfaces();
            cross_media();
            walk.gather_emission();
            if (walk.keep_hits()) scatter();
        }
    }

    /// As many as core lets a shadow ray cross.
    static constexpr int most_crossings = 1024;

    struct Immersion {
        ObjectId medium = ObjectId::none;
        Color odds = 1;
        /// Whether the path stands at a particle of its medium, for which its Surface holds only the position.
        Flag afloat = false;
        Ref<Phase> phase{};
    };

    Lanes<RandomStream> streams() const {
        const auto out = wave.lanes<RandomStream>(walk.count);
        for_each(walk.count,
                 [out, samples = walk.samples] LUCIDA_GPU(Lane i) { out.set(i, RandomStream::of(samples[i])); });
        return out;
    }

    void cross_media() const {
        const Wave::Scope scope(wave);
        const int count = walk.count;
        const auto random = wave.lanes<Random>(count);
        const auto flights = wave.lanes<Flight>(count);
        const auto inside = walk.extras;
        const auto throughputs = walk.paths[&Path::throughput];
        wave.random(count, walk.samples, random);
        for_each(count, [=, rays = walk.rays, hits = walk.hits] LUCIDA_GPU(Lane i) {
            const float end = hits[i].found() ? hits[i].t : rays[i].t_max;
            flights.set(i, {.distance = end, .weight = throughputs[i], .odds = inside[i].odds});
        });
        const Tracker tracker(wave, count, walk.rays, inside[&Immersion::medium]);
        tracker.fly(random, streams(), flights);
        for_each(count, [=, rays = walk.rays, surfaces = walk.surfaces, phases = tracker.phases()] LUCIDA_GPU(Lane i) {
            const Flight flight = flights[i];
            const Surface met = surfaces[i];
            const Surface particle{.position = rays[i].origin + rays[i].direction * flight.distance, .primitive = 0};
            surfaces.set(i, select(flight.scattered, particle, met));
            throughputs.set(i, flight.weight);
            inside.set(
                i,
                {inside[i].medium, flight.odds, flight.scattered, {flight.scattered ? phases[i].id : ObjectId::none}});
        });
    }

    void scatter() {
        const int count = walk.count;
        const auto inside = walk.extras;
        const Junction junction = walk.shade();
        for_each(count, [=, normals = junction.receivers[&Receiver::normal]] LUCIDA_GPU(Lane i) {
            const Vec3 side = normals[i];
            normals.set(i, inside[i].afloat ? Vec3{} : side);
        });
        const auto phases = wave.bind<Phase>(count, {inside[&Immersion::phase]});
        add_direct_light(junction, phases);

        const auto bounces = wave.lanes<Bounce>(count);
        const auto turns = wave.lanes<Bounce>(count);
        const auto queries = wave.lanes<BounceQuery>(count);
        junction.shading.sample(junction.for_bounce, bounces);
        for_each(count, [=, rays = walk.rays] LUCIDA_GPU(Lane i) {
            queries.set(i, {-rays[i].direction, junction.for_bounce[i]});
        });
        phases.call(&Phase::sample, queries, turns);
        for_each(count, [=, surfaces = walk.surfaces, media = inside[&Immersion::medium]] LUCIDA_GPU(Lane i) {
            const Bounce off_surface = bounces[i];
            const Bounce by_phase = turns[i];
            const Bounce even = EvenScattering::sample({}, queries[i].random);
            bounces.set(i, select(bool(inside[i].phase), by_phase, select(inside[i].afloat, even, off_surface)));
            media.set(i, medium_beyond(surfaces[i], off_surface.wi, media[i]));
        });
        walk.go_on(junction, bounces);
    }

    void add_direct_light(const Junction& junction, const Bound<Phase>& phases) const {
        const Wave::Scope scope(wave);
        const int count = walk.count;
        const auto arriving = wave.lanes<Illumination>(count);
        const auto weights = walk.open_throughputs();
        wave.sample_lights(count, junction.receivers, junction.for_light, arriving);
        const DirectLight direct = scatter_light(wave, junction.shading, arriving, weights, walk.rays[&Ray::time]);

        const auto pairs = wave.lanes<DirectionPair>(count);
        const auto found = wave.lanes<Scattering>(count);
        for_each(count, [=, rays = walk.rays] LUCIDA_GPU(Lane i) {
            pairs.set(i, {-rays[i].direction, arriving[i].direction});
        });
        phases.call(&Phase::evaluate, pairs, found);
        for_each(count, [=, inside = walk.extras] LUCIDA_GPU(Lane i) {
            const Scattering by_phase = found[i];
            const Scattering s = inside[i].phase ? by_phase : EvenScattering::evaluate({}, {});
            const Color in_medium = weights[i] * arriving[i].weight * s.value * power_heuristic(arriving[i].pdf, s.pdf);
            const Color on_surface = direct.light[i];
            direct.light.set(i, select(inside[i].afloat, in_medium, on_surface));
        });
        // This shows the inspector the rays. Whatever it takes, the surfaces would take again below.
        if (wave.inspected()) wave.shadow(count, direct.rays, copy_of(direct.light));
        transmit(direct);
        wave.add(count, walk.samples, direct.light, Term::direct);
    }

    Lanes<Color> copy_of(Lanes<Color> light) const {
        const auto copy = wave.lanes<Color>(walk.count);
        for_each(walk.count, [=] LUCIDA_GPU(Lane i) { copy.set(i, light[i]); });
        return copy;
    }

    struct Shadow {
        int home = 0;
        Ray ray{};
        ObjectId medium = ObjectId::none;
        RandomStream random{};
        Color light{};
    };

    /// Leaves of the light what gets through the surfaces and media along each ray.
    void transmit(const DirectLight& direct) const {
        const Unwatched unwatched(wave);
        const auto shadows = wave.lanes<Shadow>(walk.count);
        const auto goes_on = wave.lanes<Flag>(walk.count);
        for_each(walk.count,
                 [=, surfaces = walk.surfaces, inside = walk.extras, random = streams()] LUCIDA_GPU(Lane i) {
                     const Ray ray = direct.rays[i];
                     shadows.set(i, {i.index(), ray, medium_beyond(surfaces[i], ray.direction, inside[i].medium),
                                     random[i], direct.light[i]});
                     goes_on.set(i, !is_black(direct.light[i]));
                     direct.light.set(i, 0);
                 });
        int count = Wave::compact(walk.count, goes_on, {shadows});
        for (int crossing = 0; count > 0 && crossing < most_crossings; ++crossing) {
            const Wave::Scope scope(wave);
            const auto hits = wave.lanes<Hit>(count);
            wave.trace(count, shadows[&Shadow::ray], hits);
            pass_segment(count, shadows, hits, goes_on);
            for_each_exactly(count, [=, arrived = direct.light] LUCIDA_GPU(Lane i) {
                if (!hits[i].found()) arrived.set(shadows[i].home, shadows[i].light);
            });
            count = Wave::compact(count, goes_on, {shadows});
        }
    }

    /// Takes each shadow ray through its medium, and through the surface that it has hit.
    void pass_segment(int count, Lanes<Shadow> shadows, Lanes<Hit> hits, Lanes<Flag> goes_on) const {
        const auto rays = shadows[&Shadow::ray];
        const auto surfaces = wave.lanes<Surface>(count);
        const auto random = wave.lanes<float>(count);
        const auto passed = wave.lanes<Color>(count);
        const auto flights = wave.lanes<Flight>(count);
        for_each(count, [=, sources = shadows[&Shadow::random]] LUCIDA_GPU(Lane i) {
            RandomStream source = sources[i];
            random.set(i, source.next());
            sources.set(i, {hash(source.state, 1)});
        });
        wave.surfaces(count, rays, hits, surfaces);
        wave.shade(count, rays[&Ray::direction], surfaces, random).pass_through(Clear::straight, passed);
        for_each(count, [=] LUCIDA_GPU(Lane i) {
            const float to_surface = is_black(passed[i]) ? 0 : hits[i].t;
            flights.set(i, {.distance = hits[i].found() ? to_surface : rays[i].t_max});
        });
        Tracker(wave, count, rays, shadows[&Shadow::medium]).attenuate(shadows[&Shadow::random], flights);
        for_each(count, [=] LUCIDA_GPU(Lane i) {
            Shadow shadow = shadows[i];
            const Surface surface = surfaces[i];
            shadow.light *= flights[i].weight * lerp(Color(1), passed[i], hits[i].found() ? 1 : 0);
            shadow.medium = medium_beyond(surface, shadow.ray.direction, shadow.medium);
            shadow.random = {hash(shadow.random.state, 2)};
            shadow.ray = onward(surface, shadow.ray);
            shadows.set(i, shadow);
            goes_on.set(i, hits[i].found() && !is_black(shadow.light));
        });
    }

    Wave& wave;
    Walk<Immersion> walk;
};

struct VolumePaths : PathLimits {
    static Media media() { return Media::rendered; }

    void render(Wave& wave) const {
        if (wave.facts().has_media || wave.camera_medium() != ObjectId::none) return VolumeTracer(wave, *this).run();
        trace_paths(wave, *this);
    }
};

}  // namespace lucida
