#include "render/recorder.h"

#include <algorithm>

namespace lucida {

Pick pick_of(const World& world, const Hit& hit, const Surface& surface) {
    if (!hit.found()) return {.distance = infinity};
    return {world.object_of(hit.instance, hit.primitive), surface.position, surface.shading_normal, surface.uv, hit.t};
}

InspectedRay& Recorder::add(const Ray& ray, bool is_shadow) {
    const RayRole unattached = records.empty() ? RayRole::primary : RayRole::scattered;
    InspectedRay record{is_shadow ? RayRole::shadow : unattached, -1, ray.origin, ray.direction, ray.t_max};
    // Integrators say nothing of parents: it is a ray now being shaded that ended where this one starts. Paths
    // through concentric spheres meet in one point, and then each takes one child of a role in turn.
    std::pair<std::ptrdiff_t, float> best{records.size(), infinity};
    for (const int parent : record_of_lane) {
        if (parent < 0) continue;
        const std::optional<Pick>& hit = records[parent].hit;
        if (!hit) continue;
        const float gap = length(hit->position - ray.origin);
        const bool crosses = dot(records[parent].direction, hit->normal) * dot(ray.direction, hit->normal) > 0;
        const RayRole bent = crosses ? RayRole::transmitted : RayRole::reflected;
        const RayRole role = is_shadow ? RayRole::shadow : bent;
        const auto is_sibling = [&](const InspectedRay& other) { return other.parent == parent && other.role == role; };
        const std::pair rank{std::ranges::count_if(records, is_sibling), gap};
        if (gap > 1e-2F * hit->distance + 1e-5F * length(ray.origin) || rank >= best) continue;
        best = rank;
        record.parent = parent;
        record.role = role;
    }
    return records.emplace_back(record);
}

template <class Test>
void Recorder::match_lanes(int count, const Test& is_lanes_ray) {
    record_of_lane.assign(count, -1);
    for (int i = 0; i < count; ++i) {
        for (int r = static_cast<int>(records.size()) - 1; r >= 0 && record_of_lane[i] < 0; --r) {
            const bool free = records[r].role != RayRole::shadow && std::ranges::count(record_of_lane, r) == 0;
            if (free && is_lanes_ray(i, records[r])) record_of_lane[i] = r;
        }
    }
}

void Recorder::traced(int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    const Scratch::Scope scope(wave.scratch);
    const auto surfaces = wave.scratch.lanes<Surface>(count);
    find_surfaces(wave.scene.world, wave.scratch, count, rays, hits, surfaces);
    for (int i = 0; i < count; ++i) {
        if (!(rays[i].t_max > 0)) continue;
        InspectedRay& record = add(rays[i], false);
        record.length = hits[i].t;
        if (hits[i].found()) record.hit = pick_of(wave.scene.world, hits[i], surfaces[i]);
    }
    met(count, rays);
}

void Recorder::shadowed(int count, Lanes<Ray> rays, Lanes<Color> light, Lanes<Color> shares) {
    for (int i = 0; i < count; ++i) {
        if (is_black(light[i])) continue;
        add(rays[i], true).visibility = mean(shares[i]);
    }
}

void Recorder::met(int count, Lanes<Ray> rays) {
    match_lanes(count, [&](int i, const InspectedRay& r) {
        return r.origin == rays[i].origin && r.direction == rays[i].direction;
    });
}

void Recorder::shaded(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces) {
    match_lanes(count, [&](int i, const InspectedRay& r) {
        return r.direction == arrival[i] && r.hit && r.hit->position == surfaces[i].position;
    });
}

void Recorder::added(int count, Lanes<Color> light, Term term) {
    for (int i = 0; i < count && !records.empty(); ++i) {
        if (is_black(light[i])) continue;
        auto& list = records[i < std::ssize(record_of_lane) ? max(record_of_lane[i], 0) : 0].contributions;
        const auto same = std::ranges::find(list, term, &Contribution::term);
        (same == list.end() ? list.emplace_back(Contribution{term}) : *same).light += light[i];
    }
}

}  // namespace lucida
