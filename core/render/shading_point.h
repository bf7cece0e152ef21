/// The frame and the material of one hit.
#pragma once

#include <lucida/render/wave.h>

#include "scene/object_table.h"

namespace lucida {

/// Each device has its own of these two.
bool has_wrappers(const WaveState& wave);
Lanes<ShadingPoint> shading_points(WaveState& wave, int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces,
                                   Lanes<float> random);

LUCIDA_KERNEL ShadingPoint point_of(Frame frame, Vec3 toward_viewer, const MaterialFacts& facts) {
    Vec3 wo = frame.to_local(toward_viewer);
    const float flip = (facts.traits & MaterialFacts::two_sided) != 0 ? sign(wo.z) : 1;
    frame.z = frame.z * flip;
    wo.z *= flip;
    return {frame, wo, facts.material, facts.lobes, (facts.traits & MaterialFacts::lists_specular_rays) != 0};
}

/// Near a coarse mesh's outline, the interpolated normal can face away from a viewer who sees the front. It is then
/// bent just far enough to face them, or the outline would be black.
LUCIDA_KERNEL Vec3 visible_normal(const Surface& surface, Vec3 toward_viewer) {
    const float side = sign(dot(surface.normal, toward_viewer));
    const float cosine = dot(surface.shading_normal, toward_viewer);
    const Vec3 bent = normalize(surface.shading_normal + toward_viewer * (0.01F * side - cosine));
    return select(cosine * side < 0, bent, surface.shading_normal);
}

LUCIDA_KERNEL ShadingPoint first_point(const Surface& surface, Vec3 toward_viewer, const MaterialFacts& facts) {
    return point_of(Frame::about(visible_normal(surface, toward_viewer), surface.dpdu), toward_viewer, facts);
}

LUCIDA_KERNEL Approach approach_of(const ShadingPoint& point, const Surface& surface, float random) {
    return {point.wo, point.frame.to_local(surface.dpdu), point.frame.to_local(surface.dpdv), random};
}

/// `facts` are the chosen material's.
LUCIDA_KERNEL ShadingPoint after_choice(const ShadingPoint& old, const Choice& choice, const MaterialFacts& facts) {
    const bool tilts = choice.normal.x * choice.normal.x + choice.normal.y * choice.normal.y > 0;
    const Frame tilt = Frame::about(choice.normal, {1, 0, 0});
    const Frame frame{old.frame.to_world(tilt.x), old.frame.to_world(tilt.y),
                      old.frame.to_world(tilt.z) * (choice.mirrored ? -1.0F : 1.0F)};
    ShadingPoint point = point_of(frame, old.frame.to_world(old.wo), facts);
    point.tilted = old.tilted || tilts;
    point.lobes = choice.material ? point.lobes : Lobe::straight;
    return point;
}

}  // namespace lucida
