#include "projection.h"

namespace lucida {

/// Equidistant: the distance from the image's middle is in proportion to the angle from the axis.
struct Fisheye : Clipping {
    enum class Fit { circle, frame };

    float fov = 180;
    Fit fit = Fit::circle;
    Vec2 window;  ///< The film's size in radians.

    static void describe(Description<Fisheye>& about) {
        about.summary("A very wide lens that bends straight lines.");
        about.value(&Fisheye::fov, "fov", "The angle across the image circle, in degrees").range(1, 360);
        about.one_of(&Fisheye::fit, "fit", {"circle", "frame"}, "Whether the circle fits inside the film or covers it");
        Clipping::describe(about);
    }

    void prepare(Setup& setup) {
        Clipping::prepare(setup);
        const Vec2 shape{setup.aspect(), 1};
        window = shape * (radians(fov) / (fit == Fit::circle ? min(shape.x, shape.y) : sqrt(dot(shape, shape))));
    }

    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 /*lens*/) const {
        const Vec2 offset{(0.5F - film.x) * window.x, (0.5F - film.y) * window.y};
        const float angle = max(sqrt(dot(offset, offset)), 1e-12F);
        const SinCos tilt = sincos(angle);
        const Vec3 direction{offset.x * tilt.sin / angle, offset.y * tilt.sin / angle, tilt.cos};
        return {{}, direction * (angle <= radians(fov) / 2 ? 1.0F : 0.0F), near_clip, far_clip};
    }

    LUCIDA_KERNEL CameraConnection connect(Vec3 point, Vec2 /*lens*/) const {
        const float distance = length(point);
        const float ring = max(sqrt(square(point.x) + square(point.y)), 1e-12F * distance);
        const float angle = atan2(ring, point.z);
        const bool visible = sees(distance) && angle <= radians(fov) / 2;
        return {.film = {0.5F - point.x * angle / (ring * window.x), 0.5F - point.y * angle / (ring * window.y)},
                .pdf = visible ? angle * distance / (ring * window.x * window.y) : 0,
                .near = near_clip / distance};
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::Fisheye, "fisheye")
