/// Bidirectional path tracing (Veach 1997, chapter 10). Each sample has one path from a light, every vertex of which
/// is linked to the camera. Each vertex of its camera path samples the lights and joins one vertex of the light path,
/// so that the work grows only with the length of the paths.
#pragma once

#include "light_walk.h"
#include "rivals.h"

namespace lucida {

class BidirectionalTracer {
public:
    BidirectionalTracer(Wave& services, const PathLimits& limits, bool light_image)
        : wave(services), eye(services, limits), light(services, limits) {
        // A link would be stopped by a light that camera rays go through.
        lights.reach_camera &= light_image && !(limits.hide_emitters && wave.facts().has_surface_lights);
    }

    void run() {
        while (eye.refill()) {
            for_each(eye.count, [own = eye.extras](Lane i) { own.set(i, {i.index()}); });
            trace_light_paths();
            while (eye.count > 0) extend_camera_paths();
        }
    }

private:
    /// About how often a given pair of vertices is joined.
    static constexpr float join_rate = 0.5F;

    struct CameraPath {
        int owner = 0;
        float earlier = 0;
    };

    struct LightVertex {
        Surface surface{};
        Vec3 to_light{0, 0, 1};
        float wrapper_random = 0;
        Color power{};
        Rivals rivals{};
    };

    /// Each light path's vertices form a list, from its last.
    struct Link {
        int previous = -1;
        int depth = 0;
        int rank = 1;  ///< How many vertices it has up to this one.
    };

    /// For paths that have scattered before.
    template <class Extra>
    Lanes<Rivals> rivals_at(const Walk<Extra>& walk) const {
        const auto out = wave.lanes<Rivals>(walk.count);
        for_each(walk.count,
                 [out, paths = walk.paths, own = walk.extras, at = walk.surfaces, rays = walk.rays](Lane i) {
                     const float density = paths[i].pdf * cosine(at[i], rays[i].direction) /
                                           length_squared(at[i].position - paths[i].from.position);
                     out.set(i, {square(join_rate / density), own[i].earlier});
                 });
        return out;
    }

    template <class Extra>
    static void go_on(Walk<Extra>& walk, const Junction& junction, Lanes<Rivals> rivals, Lanes<Bounce> bounces,
                      Lanes<float> reverse) {
        for_each(walk.count, [=, earlier = walk.extras[&Extra::earlier], at = walk.surfaces, rays = walk.rays](Lane i) {
            const Bounce bounce = bounces[i];
            const float smooth =
                rivals[i].sum(cosine(at[i], bounce.wi) / bounce.pdf, reverse[i] / cosine(at[i], rays[i].direction));
            const float before = rivals[i].earlier;
            const float scattered = (has(bounce.lobe, Lobe::specular) ? before : smooth) * reachable(at[i], bounce.wi);
            earlier.set(i, has(bounce.lobe, Lobe::straight) ? before : scattered);
        });
        walk.go_on(junction, bounces);
    }

    void trace_light_paths() {
        const Unwatched unwatched(wave);
        vertices.clear();
        links.clear();
        last_vertex.assign(eye.count, -1);
        for_each(eye.count, [from = eye.samples, to = light.samples](Lane i) {
            to.set(i, {.pixel = hash(from[i].pixel, 1), .index = from[i].index});
        });
        for (light.start(eye.count, eye.rays[&Ray::time]); light.count > 0;) {
            const Wave::Scope scope(wave);
            if (!light.arrive()) break;
            const Junction junction = light.shade();
            const auto back = light.to_light();
            const auto rivals = light_rivals(junction);
            keep_vertices(junction, back, rivals);
            if (lights.reach_camera) link_to_camera(junction, back, rivals);

            const auto bounces = wave.lanes<Bounce>(light.count);
            const Relay seen = light.bounce(junction, back, bounces);
            for_each(light.count, [pdfs = bounces[&Bounce::pdf], as_seen = reverse_pdfs(wave, seen.shading, back)](
                                      Lane i) { pdfs.set(i, as_seen[i]); });
            go_on(light, junction, rivals, bounces, seen.scattering[&Scattering::pdf]);
        }
    }

    Lanes<Rivals> light_rivals(const Junction& junction) const {
        const int count = light.count;
        const auto rivals = rivals_at(light);
        const auto which = wave.lanes<int>(count);
        const auto legs = wave.lanes<FirstLeg>(count);
        for_each(count, [which, paths = light.paths, own = light.extras](Lane i) {
            which.set(i, paths[i].depth == 0 ? own[i].owner : -1);
        });
        lights.first_legs(count, light.departures, which, junction.receivers, legs);
        for_each(count, [=, at = light.surfaces, rays = light.rays](Lane i) {
            const Rivals first{square(legs[i].by_sampling / cosine(at[i], rays[i].direction)),
                               square(legs[i].by_hitting)};
            const Rivals later = rivals[i];
            rivals.set(i, select(which[i] >= 0, first, later));
        });
        return rivals;
    }

    void keep_vertices(const Junction& junction, Lanes<Vec3> back, Lanes<Rivals> rivals) {
        for (int i = 0; i < light.count; ++i) {
            const Path path = light.paths[i];
            if (!has(junction.shading.points[i].lobes, Lobe::smooth) || path.depth + 1 >= light.limits.max_depth)
                continue;
            int& last = last_vertex[light.extras[i].owner];
            links.push_back({last, path.depth, last < 0 ? 1 : links[last].rank + 1});
            last = static_cast<int>(vertices.size());
            vertices.push_back({light.surfaces[i], back[i], junction.for_light[i].extra,
                                light.extras[i].power * path.throughput, rivals[i]});
        }
    }

    void link_to_camera(const Junction& junction, Lanes<Vec3> back, Lanes<Rivals> rivals) const {
        const Wave::Scope scope(wave);
        const int count = light.count;
        const auto seen = wave.lanes<CameraLink>(count);
        const auto rays = wave.lanes<Ray>(count);
        const auto splats = wave.lanes<Color>(count);
        const auto at = light.surfaces;
        lights.link(count, junction.receivers, junction.for_light[&Random::direction], seen);
        for_each(count, [=](Lane i) {
            const Illumination end{.target = seen[i].target};
            rays.set(i, end.shadow_ray(at[i].leaving(end.target - at[i].position), junction.receivers[i].time));
        });
        const auto found =
            relay(wave, count, at, junction.for_light[&Random::extra], back, rays[&Ray::direction]).scattering;
        for_each(count, [=, paths = light.paths, own = light.extras](Lane i) {
            const CameraLink link = seen[i];
            const float arrival = link.density * cosine(at[i], rays[i].direction);
            const float weight =
                link.importance * weight_among(rivals[i].sum(arrival, found[i].pdf / cosine(at[i], back[i])));
            const Color sent = own[i].power * paths[i].throughput * found[i].value * weight;
            splats.set(i, min(weight, link.density) > 0 ? sent : Color(0));
        });
        wave.shadow(count, rays, splats);
        wave.splat(count, seen[&CameraLink::film], splats);
    }

    void extend_camera_paths() {
        const Wave::Scope scope(wave);
        eye.find_surfaces();
        eye.gather_emission([field = lights.field, paths = eye.paths, own = eye.extras, at = eye.surfaces](
                                Lane i, Emission found) {
            const float departure = field.density(found.radiance, at[i].primitive == no_index, paths[i].from.position);
            return weight_among(square(found.pdf / paths[i].pdf) + Rivals{own[i].earlier}.sum(departure, 0));
        });
        if (!eye.keep_hits()) return;
        const Junction junction = eye.shade();
        const auto rivals = camera_rivals(junction);
        add_direct_light(junction, rivals);
        if (!vertices.empty()) join(junction, rivals);

        const auto bounces = wave.lanes<Bounce>(eye.count);
        junction.shading.sample(junction.for_bounce, bounces);
        go_on(eye, junction, rivals, bounces, reverse_pdfs(wave, junction.shading, bounces[&Bounce::wi]));
    }

    Lanes<Rivals> camera_rivals(const Junction& junction) const {
        const auto rivals = rivals_at(eye);
        bool any_first = false;
        for (int i = 0; i < eye.count && !any_first; ++i) any_first = eye.paths[i].depth == 0;
        if (!any_first) return rivals;
        const auto seen = wave.lanes<CameraLink>(eye.count);
        lights.link(eye.count, junction.receivers, junction.for_light[&Random::direction], seen);
        for_each(eye.count, [=, nearest = rivals[&Rivals::nearest], paths = eye.paths, at = eye.surfaces,
                             rays = eye.rays](Lane i) {
            const float density = seen[i].density * cosine(at[i], rays[i].direction);
            const float later = nearest[i];
            nearest.set(i, paths[i].depth > 0 ? later : density > 0 ? square(1 / density) : 0);
        });
        return rivals;
    }

    void add_direct_light(const Junction& junction, Lanes<Rivals> rivals) const {
        const Wave::Scope scope(wave);
        const int count = eye.count;
        const auto arriving = wave.lanes<Illumination>(count);
        const auto wi = arriving[&Illumination::direction];
        const auto departures = wave.lanes<float>(count);
        const auto found = wave.lanes<Scattering>(count);
        const auto rays = wave.lanes<Ray>(count);
        const auto sent = eye.open_throughputs();
        wave.sample_lights(count, junction.receivers, junction.for_light, arriving);
        lights.compare(count, junction.receivers, arriving, departures);
        junction.shading.evaluate(wi, found);
        for_each(count, [=, reverse = reverse_pdfs(wave, junction.shading, wi), at = eye.surfaces,
                         along = eye.rays](Lane i) {
            const Illumination from = arriving[i];
            const float from_lights = rivals[i].sum(departures[i] * cosine(at[i], wi[i]) * reachable(at[i], wi[i]),
                                                    reverse[i] / cosine(at[i], along[i].direction));
            const float weight = weight_among(square(found[i].pdf / from.pdf) + from_lights);
            const Color scattered = sent[i] * from.weight * found[i].value * weight;
            sent.set(i, min(weight, from.pdf) > 0 ? scattered : Color(0));
            rays.set(i, from.shadow_ray(at[i].scattering(from.direction), along[i].time));
        });
        wave.shadow(count, rays, sent);
        wave.add(count, eye.samples, sent, Term::direct);
    }

    /// For each camera path, one of the vertices of its light path that keep within the depth, standing for them all.
    Lanes<LightVertex> pick_vertices() const {
        const auto picked = wave.lanes<LightVertex>(eye.count);
        for_each(eye.count, [picked](Lane i) { picked.set(i, {}); });
        for (int i = 0; i < eye.count; ++i) {
            const int deepest = eye.limits.max_depth - eye.paths[i].depth - 3;
            int index = last_vertex[eye.extras[i].owner];
            while (index >= 0 && links[index].depth > deepest) index = links[index].previous;
            if (index < 0) continue;
            const auto choices = static_cast<float>(links[index].rank);
            const int rank = static_cast<int>(RandomStream::of(eye.samples[i]).next() * choices) + 1;
            while (links[index].rank > rank) index = links[index].previous;
            picked.set(i, vertices[index]);
            picked[&LightVertex::power].set(i, vertices[index].power * choices);
        }
        return picked;
    }

    void join(const Junction& junction, Lanes<Rivals> rivals) const {
        const Wave::Scope scope(wave);
        const int count = eye.count;
        const auto ends = pick_vertices();
        const auto at = eye.surfaces;
        const auto out = wave.lanes<Vec3>(count);
        const auto back = wave.lanes<Vec3>(count);
        const auto here = wave.lanes<Scattering>(count);
        const auto rays = wave.lanes<Ray>(count);
        const auto sent = wave.lanes<Color>(count);
        for_each(count, [=](Lane i) {
            out.set(i, normalize(ends[i].surface.position - at[i].position));
            back.set(i, -out[i]);
        });
        junction.shading.evaluate(out, here);
        const auto to_light = ends[&LightVertex::to_light];
        const Relay relayed =
            relay(wave, count, ends[&LightVertex::surface], ends[&LightVertex::wrapper_random], to_light, back);
        const auto here_reverse = reverse_pdfs(wave, junction.shading, out);
        const auto there_forward = reverse_pdfs(wave, relayed.shading, to_light);
        for_each(count, [=, there = relayed.scattering, paths = eye.paths, along = eye.rays](Lane i) {
            const LightVertex end = ends[i];
            const float gap = length(end.surface.position - at[i].position);
            const float scale = 1 / (join_rate * gap * gap);
            const float from_camera = end.rivals.sum(here[i].pdf * cosine(end.surface, out[i]) * scale,
                                                     there[i].pdf / cosine(end.surface, end.to_light));
            const float from_lights =
                rivals[i].sum(there_forward[i] * cosine(at[i], out[i]) * reachable(at[i], out[i]) * scale,
                              here_reverse[i] / cosine(at[i], along[i].direction));
            const float weight = weight_among(from_camera + from_lights) / (gap * gap);
            const Color carried = paths[i].throughput * here[i].value * there[i].value * end.power * weight;
            sent.set(i, weight > 0 && !is_black(end.power) ? carried : Color(0));
            Surface target = end.surface;
            target.error += 8 * rounding_error * gap;
            rays.set(
                i, Illumination{.target = target.leaving(back[i])}.shadow_ray(at[i].scattering(out[i]), along[i].time));
        });
        wave.shadow(count, rays, sent);
        wave.add(count, eye.samples, sent, Term::diffuse);
    }

    Wave& wave;
    Walk<CameraPath> eye;
    LightWalk light;
    LightPaths& lights = light.lights;
    std::vector<LightVertex> vertices;
    std::vector<Link> links;
    std::vector<int> last_vertex;
};

}  // namespace lucida
