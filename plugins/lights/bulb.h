#pragma once

#include "strength.h"

#include <lucida/light.h>

namespace lucida {

/// What the lights that shine equally all round from one point have in common.
struct Bulb {
    Vec3 position;
    Color intensity = 1;
    Affine to_world;

    template <class T>
    static void declare(Description<T>& about, std::string_view intensity_help) {
        about.position(&T::position, "position", "Where the light is");
        about.value(&T::intensity, "intensity", intensity_help).at_least(0).emission();
        about.value(&T::to_world, "to_world", "Moves the light from its position");
    }

    void prepare(Setup& /*setup*/) { position = to_world.point(position); }

    LUCIDA_KERNEL LightSample sample(Vec3 from, Vec2 /*random*/) const { return toward_point(from, position); }
};

}  // namespace lucida
