#include "projection.h"

namespace lucida {

struct Orthographic : Clipping {
    float focus_distance = 10000;
    float aspect = 1;

    static void describe(Description<Orthographic>& about) {
        about.summary("Parallel rays from a film 2 units wide; scale to_world to see more.");
        Clipping::describe(about);
        about.value(&Orthographic::focus_distance, "focus_distance", "Has no effect on parallel rays");
    }

    void prepare(Setup& setup) {
        Clipping::prepare(setup);
        aspect = setup.aspect();
    }

    LUCIDA_KERNEL CameraRay ray(Vec2 film, Vec2 /*lens*/) const {
        return {{1 - 2 * film.x, (1 - 2 * film.y) / aspect, 0}, {0, 0, 1}, near_clip, far_clip};
    }
};

}  // namespace lucida

LUCIDA_CAMERA(lucida::Orthographic, "orthographic")
