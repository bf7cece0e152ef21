/// What evaluating a texture takes, for one lane.
#pragma once

#include <lucida/mesh.h>
#include <lucida/render/path_types.h>
#include <lucida/texture.h>

namespace lucida {

/// The step in u and v for a texture's slope: an eighth of a texel of a 2048 image, yet far above rounding.
inline constexpr float slope_step = 1.0F / 16384;

LUCIDA_KERNEL Surface beside(Surface surface, Vec2 step) {
    surface.uv = surface.uv + step;
    surface.position += surface.dpdu * step.x + surface.dpdv * step.y;
    return surface;
}

LUCIDA_KERNEL Vec2 slope_of(Color here, Color along_u, Color along_v) {
    return Vec2{luminance(along_u - here), luminance(along_v - here)} * (1 / slope_step);
}

LUCIDA_KERNEL Color blended(const Color* at_vertices, const Triangle& corners, Vec2 w) {
    return at_vertices[corners[0]] * (1 - w.x - w.y) + at_vertices[corners[1]] * w.x + at_vertices[corners[2]] * w.y;
}

}  // namespace lucida
