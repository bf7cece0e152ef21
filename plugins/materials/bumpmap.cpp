#include "tilt.h"

namespace lucida {

/// Blinn 1978, "Simulation of Wrinkled Surfaces".
struct BumpMap : Tilt {
    Vec2 slope;
    float scale = 1;

    static void describe(Description<BumpMap>& about) {
        about.summary("Shades a material as if a height map had displaced it.");
        about.gradient(&BumpMap::slope, "height", "The height map").required().any_name();
        about.value(&BumpMap::scale, "scale", "Height of a value of 1, in scene units");
        declare(about);
    }

    LUCIDA_KERNEL Choice choose(const Approach& at) const {
        const Vec3 normal = cross({at.dpdu.x, at.dpdu.y, slope.x * scale}, {at.dpdv.x, at.dpdv.y, slope.y * scale});
        // Dividing by z puts it on the right side, and at a size whose square fits a float in scenes of any scale.
        return tilted(at, normal / normal.z);
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::BumpMap, "bumpmap")
