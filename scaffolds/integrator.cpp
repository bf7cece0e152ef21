// <lucida/textbook.h> lists what the context offers. For more speed, write in batches: see <lucida/integrator.h>.
#include <lucida/textbook.h>

namespace lucida {

/// A recursive path tracer that samples a light at every hit.
struct Example {
    // The initialiser is the parameter's default.
    int bounces = 4;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("A small recursive path tracer.");
        about.value(&Example::bounces, "bounces", "How often light may scatter").range(0, 32);
    }

    // The light that comes back along a ray. Lucida calls it with the first two arguments, on many threads at once.
    Color radiance(const Ray& ray, Context& context, int depth = 0, bool counts_emission = true) const {
        const Interaction hit = context.trace(ray);
        Color light = counts_emission ? hit.emitted : Color{};
        if (!hit.found || depth >= bounces) return light;

        const Illumination lamp = context.sample_light(hit);
        light += context.evaluate(hit, lamp.direction).value * context.arriving(hit, lamp);

        const Bounce bounce = context.sample(hit);
        if (is_black(bounce.weight)) return light;
        // Whatever the next ray finds glowing was sampled as `lamp` already, unless it leaves a mirror or glass.
        const bool counts_next = has(bounce.lobe, Lobe::straight) ? counts_emission : has(bounce.lobe, Lobe::specular);
        return light + bounce.weight * radiance(hit.ray_toward(bounce.wi), context, depth + 1, counts_next);
    }
};

}  // namespace lucida

LUCIDA_TEXTBOOK_INTEGRATOR(lucida::Example, "example")
