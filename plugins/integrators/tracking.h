/// Carries rays through media: in closed form where one is uniform, else by null collisions. Each distance follows
/// one colour channel and is weighted against the other two (Miller, Georgiev and Jarosz 2019, "A Null-Scattering
/// Path Integral Formulation of Light Transport").
#pragma once

#include "walk.h"

#include <lucida/medium.h>

namespace lucida {

/// How far a ray got through its medium.
struct Flight {
    float distance = 0;  ///< Before tracking: to the surface that it hits.
    Flag scattered = false;
    Color weight = 1;
    /// The density of the whole path so far under each channel, over the mean of the three.
    Color odds = 1;

    /// After an event whose worth and density, in each channel, are these.
    LUCIDA_KERNEL void weigh(Color value, Color density) {
        const float mixed = max(mean(odds * density), 1e-30F);
        weight *= value / mixed;
        odds = odds * density / mixed;
    }
};

/// A batch of rays, each in its own medium or in none.
struct Tracker {
    Tracker(Wave& of, int lanes, Lanes<Ray> through, Lanes<ObjectId> inside)
        : wave(of),
          count(lanes),
          rays(through),
          media(inside),
          extents(of.lanes<MediumExtent>(lanes)),
          any_varies(of.medium_extents(lanes, inside, extents)) {}

    Lanes<Ref<Phase>> phases() const { return extents[&MediumExtent::phase]; }

    /// Finds where each ray scatters, if it does so before its flight's distance.
    void fly(Lanes<Random> random, Lanes<RandomStream> streams, Lanes<Flight> flights) const {
        for_each(count, [=, along = rays, in = extents] LUCIDA_GPU(Lane i) {
            flights.set(i, fly_uniform(along[i], in[i], random[i], flights[i]));
        });
        if (any_varies) track<true>(streams, flights);
    }

    /// Multiplies each flight's weight by the share that covers its whole distance.
    void attenuate(Lanes<RandomStream> streams, Lanes<Flight> flights) const {
        for_each(count, [=, along = rays, in = extents] LUCIDA_GPU(Lane i) {
            Flight flight = flights[i];
            const Vec2 span = in[i].box.clip(along[i].origin, along[i].direction, flight.distance);
            flight.weight *= transmittance(in[i].uniform.extinction, span.y - span.x);
            flights.set(i, flight);
        });
        if (any_varies) track<false>(streams, flights);
    }

    /// A ray that has not got through by then is taken to be absorbed.
    static constexpr int step_limit = 1 << 16;

    struct Walker {
        int lane = 0;
        ObjectId medium = ObjectId::none;
        Ray ray{};  ///< Ends where the medium does.
        float t = 0;
        float majorant = 0;
        RandomStream random{};
        Flight flight{};

        /// Moves to the next tentative collision, and says whether there is one.
        LUCIDA_KERNEL bool advance() { return (t -= log(1 - random.next()) / majorant) < ray.t_max; }
    };

    LUCIDA_KERNEL static Color transmittance(Color extinction, float distance) {
        const Color depth = extinction * clamp(distance, 0.0F, 1e30F);
        return {exp(-depth.r), exp(-depth.g), exp(-depth.b)};
    }

    LUCIDA_KERNEL static Flight fly_uniform(const Ray& ray, const MediumExtent& medium, Random random, Flight flight) {
        const Color extinction = medium.uniform.extinction;
        const Color odds = flight.odds;
        const float pick = random.direction.y * (odds.r + odds.g + odds.b);
        const float followed = pick < odds.r ? extinction.r : pick < odds.r + odds.g ? extinction.g : extinction.b;
        const Vec2 span = medium.box.clip(ray.origin, ray.direction, flight.distance);
        const float free = abs(log(1 - random.direction.x)) / followed;
        const bool scattered = free < span.y - span.x;
        const Color through = transmittance(extinction, scattered ? free : span.y - span.x);
        const float event = scattered ? 1 : 0;
        flight.weigh(through * (medium.uniform.scattering * event + (1 - event)),
                     through * (extinction * event + (1 - event)));
        return {scattered ? span.x + free : flight.distance, scattered, flight.weight, flight.odds};
    }

    /// Delta tracking if it may scatter, and else ratio tracking. Says whether the walker goes on.
    template <bool MayScatter>
    LUCIDA_KERNEL static bool collide(Walker& walker, const Coefficients& here) {
        Flight& flight = walker.flight;
        const Color real = here.extinction / walker.majorant;
        const Color null{max(1 - real.r, 0.0F), max(1 - real.g, 0.0F), max(1 - real.b, 0.0F)};
        const float random = walker.random.next();
        if constexpr (MayScatter) {
            const bool scattered = random < mean(flight.odds * real);
            const float event = scattered ? 1 : 0;
            flight.weigh(lerp(null, here.scattering / walker.majorant, event), lerp(null, real, event));
            flight.scattered = scattered;
            flight.distance = scattered ? walker.t : flight.distance;
            return !scattered;
        } else {
            const float survival = min(max_component(flight.weight * null) * 8, 1.0F);
            flight.weight *= null * (random < survival ? 1 / survival : 0);
            return random < survival;
        }
    }

    /// Returns how many rays have a tentative collision.
    int begin(Lanes<RandomStream> streams, Lanes<Flight> flights, Lanes<Walker> walkers, Lanes<Flag> going) const {
        const Vec3 center = wave.facts().bounds.empty() ? Vec3{} : wave.facts().bounds.center();
        const float radius = wave.facts().bounds.empty() ? 0 : length(wave.facts().bounds.size()) / 2;
        for_each(count, [=, along = rays, in = extents, ids = media] LUCIDA_GPU(Lane i) {
            const Ray ray = along[i];
            const Vec2 span = in[i].box.clip(ray.origin, ray.direction, flights[i].distance);
            // One that varies and has no end is followed only as far as there are shapes.
            const float end = span.y < infinity ? span.y : length(ray.origin - center) + radius;
            Walker walker{i.index(),  ids[i],    {ray.origin, end, ray.direction}, span.x, in[i].majorant,
                          streams[i], flights[i]};
            going.set(i, walker.advance());
            walkers.set(i, walker);
        });
        return Wave::compact(count, going, {walkers});
    }

    template <bool MayScatter>
    void track(Lanes<RandomStream> streams, Lanes<Flight> flights) const {
        const Wave::Scope scope(wave);
        const auto walkers = wave.lanes<Walker>(count);
        const auto going = wave.lanes<Flag>(count);
        const auto points = wave.lanes<Surface>(count);
        const auto positions = points[&Surface::position];
        const auto found = wave.lanes<Coefficients>(count);
        int walking = begin(streams, flights, walkers, going);
        for_each(walking, [=] LUCIDA_GPU(Lane i) { points.set(i, {}); });
        for (int step = 0; walking > 0 && step < step_limit; ++step) {
            const Wave::Scope step_scope(wave);
            for_each(walking, [=] LUCIDA_GPU(Lane i) {
                const Walker walker = walkers[i];
                positions.set(i, walker.ray.origin + walker.ray.direction * walker.t);
            });
            wave.bind<Medium>(walking, walkers[&Walker::medium], points).call(&Medium::coefficients, positions, found);
            for_each(walking, [=] LUCIDA_GPU(Lane i) {
                Walker walker = walkers[i];
                const bool passed = collide<MayScatter>(walker, found[i]);
                const bool collides_again = walker.advance();
                going.set(i, passed && collides_again);
                walkers.set(i, walker);
            });
            for_each_exactly(walking, [=] LUCIDA_GPU(Lane i) {
                if (!going[i]) flights.set(walkers[i].lane, walkers[i].flight);
            });
            walking = Wave::compact(walking, going, {walkers});
        }
        for_each_exactly(walking, [=] LUCIDA_GPU(Lane i) { flights.set(walkers[i].lane, {.weight = 0}); });
    }

    Wave& wave;
    int count;
    Lanes<Ray> rays;
    Lanes<ObjectId> media;
    Lanes<MediumExtent> extents;
    bool any_varies;
};

/// The medium of a ray that leaves a surface, having come to it through `before`.
LUCIDA_KERNEL ObjectId medium_beyond(const Surface& surface, Vec3 direction, ObjectId before) {
    const bool borders = surface.interior != ObjectId::none || surface.exterior != ObjectId::none;
    return borders ? (dot(direction, surface.normal) > 0 ? surface.exterior : surface.interior) : before;
}

}  // namespace lucida
