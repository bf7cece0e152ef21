#include "bulb.h"

namespace lucida {

struct ClassicLight : Bulb {
    static void describe(Description<ClassicLight>& about) {
        about.summary("The textbook point light, which does not fade with distance.");
        declare(about, "I_l: the brightness that it gives a white matte surface which faces it");
    }

    LightExtent extent() const {
        return {.strength = pi * strength_of(intensity), .position = position, .physical = false};
    }

    LUCIDA_KERNEL Color radiance(const LightSample& /*at*/) const { return intensity * pi; }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::ClassicLight, "classic")
