#include "strength.h"

#include <lucida/light.h>

namespace lucida {

struct AreaLight {
    Color emitted = 1;

    static void describe(Description<AreaLight>& about) {
        about.summary("Makes the shape that holds it glow, on its normal's side.");
        about.textured(&AreaLight::emitted, "radiance", "Power per area and solid angle").at_least(0).emission();
    }

    LightExtent extent() const { return {.reach = Reach::surface, .strength = strength_of(emitted)}; }
    LUCIDA_KERNEL Color radiance(const LightSample& at) const { return emitted * (at.cosine > 0 ? 1.0F : 0.0F); }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::AreaLight, "area")
