#include "strength.h"

#include <lucida/light.h>

namespace lucida {

struct ConstantLight {
    Color emitted = 1;
    Affine to_world;

    static void describe(Description<ConstantLight>& about) {
        about.summary("The same light from every direction, like an overcast sky.");
        about.value(&ConstantLight::emitted, "radiance", "Power per area and solid angle").at_least(0).emission();
        about.value(&ConstantLight::to_world, "to_world", "Has no effect");
    }

    LightExtent extent() const { return {.reach = Reach::environment, .strength = strength_of(emitted)}; }

    LUCIDA_KERNEL static LightSample locate(Vec3 direction) { return {.direction = direction, .pdf = inv_pi / 4}; }
    LUCIDA_KERNEL static LightSample sample(Vec3 /*from*/, Vec2 random) { return locate(uniform_sphere(random)); }
    LUCIDA_KERNEL Color radiance(const LightSample& /*at*/) const { return emitted; }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::ConstantLight, "constant")
