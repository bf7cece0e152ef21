#include "strength.h"

#include <lucida/light.h>

namespace lucida {

struct DirectionalLight {
    Vec3 direction{0, 0, 1};
    Color irradiance = 1;
    Affine to_world;

    static void describe(Description<DirectionalLight>& about) {
        about.summary("Parallel light from far away, with sharp shadows.");
        about.direction(&DirectionalLight::direction, "direction", "The way the light travels");
        about.value(&DirectionalLight::irradiance, "irradiance", "Power per area that faces it").at_least(0).emission();
        about.value(&DirectionalLight::to_world, "to_world", "Turns the direction");
    }

    void prepare(Setup& setup) {
        direction = normalize(to_world.vector(direction));
        if (!is_finite(direction)) setup.fail("direction", "the light's direction must not be zero");
    }

    LightExtent extent() const {
        return {.reach = Reach::directional, .strength = strength_of(irradiance), .axis = direction};
    }

    LUCIDA_KERNEL LightSample sample(Vec3 /*from*/, Vec2 /*random*/) const { return {.direction = -direction}; }
    LUCIDA_KERNEL Color radiance(const LightSample& /*at*/) const { return irradiance; }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::DirectionalLight, "directional")
