#include "render/recorder.h"

#include <algorithm>

namespace lucida {

Pick pick_of(const World& world, const Hit& hit, const Surface& surface) {
    if (!hit.found()) return {.distance = infinity};
    return {world.object_of(hit.instance, hit.primitive), surface.position, surface.shading_normal, surface.uv, hit.t};
}

InspectedRay& Recorder::add(const Ray& ray) {
    // Integrators say nothing of parents: it is the latest ray that ended where this one starts.
    int parent = -1;
    float least = infinity;
    for (int i = 0; i < std::ssize(records); ++i) {
        const auto& hit = records[i].hit;
        if (!hit) continue;
        const float gap = length(hit->position - ray.origin);
        if (gap <= least && gap <= 1e-3F * (hit->distance + length(ray.origin))) {
            least = gap;
            parent = i;
        }
    }
    RayRole role = records.empty() ? RayRole::primary : RayRole::scattered;
    if (parent >= 0) {
        const Vec3 normal = records[parent].hit.value_or(Pick{}).normal;
        const bool crosses = dot(records[parent].direction, normal) * dot(ray.direction, normal) > 0;
        role = crosses ? RayRole::transmitted : RayRole::reflected;
    }
    return records.emplace_back(InspectedRay{role, parent, ray.origin, ray.direction, ray.t_max});
}

void Recorder::traced(int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    const Scratch::Scope scope(wave.scratch);
    const auto surfaces = wave.scratch.lanes<Surface>(count);
    find_surfaces(wave.scene.world, wave.scratch, count, rays, hits, surfaces);
    for (int i = 0; i < count; ++i) {
        if (!(rays[i].t_max > 0)) continue;
        InspectedRay& record = add(rays[i]);
        record.length = hits[i].t;
        if (hits[i].found()) record.hit = pick_of(wave.scene.world, hits[i], surfaces[i]);
    }
    met(count, rays);
}

void Recorder::shadowed(int count, Lanes<Ray> rays, Lanes<Color> light, Lanes<Color> shares) {
    for (int i = 0; i < count; ++i) {
        if (is_black(light[i])) continue;
        InspectedRay& record = add(rays[i]);
        record.role = RayRole::shadow;
        record.visibility = mean(shares[i]);
    }
}

void Recorder::met(int count, Lanes<Ray> rays) {
    record_of_lane.assign(count, -1);
    for (int i = 0; i < count; ++i) {
        for (int r = 0; r < std::ssize(records); ++r) {
            if (records[r].origin == rays[i].origin && records[r].direction == rays[i].direction &&
                records[r].role != RayRole::shadow) {
                record_of_lane[i] = r;
            }
        }
    }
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
