// <lucida/camera.h> lists all that a camera may have. Lucida adds `to_world`, the film and the sampler.
#include <lucida/camera.h>

namespace lucida {

/// A panorama on a cylinder, in which upright lines stay straight.
struct Example {
    // The initialiser is the parameter's default.
    float fov = 120;
    float aspect = 1;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("A cylindrical panorama.");
        about.value(&Example::fov, "fov", "Angle from the left edge to the right, in degrees").range(1, 360);
    }

    // Runs once, after the parameters are read.
    void prepare(Setup& setup) { aspect = setup.aspect(); }

    // `film` runs from (0, 0) at the top left to (1, 1); `lens` is random, for depth of field.
    // The camera looks along +z, with +y up and +x to the left.
    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 /*lens*/) const {
        const float angle = (0.5F - film.x) * radians(fov);
        const float rise = (0.5F - film.y) * radians(fov) / aspect;
        return {.direction = {sin(angle), rise, cos(angle)}};
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::Example, "example")
