#include "projection.h"

namespace lucida {

struct Perspective : Projection {
    static void describe(Description<Perspective>& about) {
        about.summary("A pinhole camera: everything is in focus.");
        Projection::describe(about);
        about.value(&Perspective::focus_distance, "focus_distance", "Has no effect on a pinhole");
    }

    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 /*lens*/) const { return {{}, direction(film), near_clip, far_clip}; }
    LUCIDA_KERNEL CameraConnection connect(Vec3 point, Vec2 /*lens*/) const {
        return connection({}, point, point / point.z);
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::Perspective, "perspective")
