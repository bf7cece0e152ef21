#include "projection.h"

namespace lucida {

struct ThinLens : Projection {
    float aperture_radius = 0;

    static void describe(Description<ThinLens>& about) {
        about.summary("A camera with a lens, for depth of field.");
        about.value(&ThinLens::aperture_radius, "aperture_radius", "In scene units; more blurs more").at_least(0);
        about.value(&ThinLens::focus_distance, "focus_distance", "To the plane that is sharp")
            .at_least(0)
            .defaults_to("far_clip");
        Projection::describe(about);
    }

    void prepare(Setup& setup) {
        Projection::prepare(setup);
        if (focus_distance <= 0) setup.fail("focus_distance", "focus_distance must be more than 0");
    }

    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 lens) const {
        const Vec3 origin = lens_point(lens);
        return {origin, direction(film) - origin / focus_distance, near_clip, far_clip};
    }

    LUCIDA_KERNEL CameraConnection connect(Vec3 point, Vec2 lens) const {
        const Vec3 origin = lens_point(lens);
        return connection(origin, point, (point - origin) / point.z + origin / focus_distance);
    }

    LUCIDA_KERNEL Vec3 lens_point(Vec2 lens) const {
        const Vec2 p = uniform_disk(lens) * aperture_radius;
        return {p.x, p.y, 0};
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::ThinLens, "thinlens")
