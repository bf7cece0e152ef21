// <lucida/light.h> lists all that a light may have. Lights work in world space.
#include <lucida/light.h>

namespace lucida {

/// A point light behind slats, which throws rings of light.
struct Example {
    // The initialisers are the parameters' defaults.
    Vec3 position = {0, 3, 0};
    Color intensity = 20;
    float rings = 40;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("A point light that throws rings.");
        about.position(&Example::position, "position", "Where it stands");
        about.value(&Example::intensity, "intensity", "Intensity in the middle of a ring").at_least(0).emission();
        about.value(&Example::rings, "rings", "Number of rings from straight up to straight down").range(0, 200);
    }

    // Where it is and how strong at most, so that Lucida can choose among many lights.
    LightExtent extent() const {
        return {.reach = Reach::point, .strength = luminance(intensity), .position = position};
    }

    // The way from a lit point to the light. One with an area would use `random` to pick a spot on itself.
    LUCIDA_KERNEL LightSample sample(Vec3 from, Vec2 /*random*/) const { return toward_point(from, position); }

    // What arrives along that way, if nothing is in between.
    LUCIDA_KERNEL Color radiance(const LightSample& way) const {
        const float brightness = square(cos(acos(way.direction.y) * rings));
        return intensity * (brightness / square(way.distance));
    }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::Example, "example")
