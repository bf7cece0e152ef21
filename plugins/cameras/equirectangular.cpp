#include "projection.h"

namespace lucida {

struct Equirectangular : Clipping {
    static void describe(Description<Equirectangular>& about) {
        about.summary("A panorama of all directions, with straight ahead in the middle. Use a film of 2:1.");
        Clipping::describe(about);
    }

    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 /*lens*/) const {
        const SinCos around = sincos(2 * pi * film.x);
        const SinCos down = sincos(pi * film.y);
        return {{}, {down.sin * around.sin, down.cos, -down.sin * around.cos}, near_clip, far_clip};
    }

    LUCIDA_KERNEL CameraConnection connect(Vec3 point, Vec2 /*lens*/) const {
        const float distance = length(point);
        const float ring = max(sqrt(square(point.x) + square(point.z)), 1e-12F * distance);
        return {.film = {azimuth_share(-point.z, point.x), atan2(ring, point.y) * inv_pi},
                .pdf = sees(distance) ? distance / (2 * pi * pi * ring) : 0,
                .near = near_clip / distance};
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::Equirectangular, "equirectangular")
