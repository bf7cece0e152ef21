#include "bulb.h"

namespace lucida {

struct PointLight : Bulb {
    static void describe(Description<PointLight>& about) {
        about.summary("Shines equally all round from one point, fading with the square of distance.");
        declare(about, "Power per solid angle");
    }

    LightExtent extent() const { return {.strength = strength_of(intensity), .position = position}; }
    LUCIDA_KERNEL Color radiance(const LightSample& at) const { return intensity / square(at.distance); }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::PointLight, "point")
