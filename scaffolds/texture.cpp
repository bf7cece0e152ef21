// <lucida/texture.h> lists all that a texture may have.
#include <lucida/texture.h>

namespace lucida {

/// Slanted stripes of two colours.
struct Example {
    // The initialisers are the parameters' defaults.
    Color color0 = {0.8F, 0.8F, 0.75F};
    Color color1 = {0.05F, 0.2F, 0.6F};
    float count = 10;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("Slanted stripes.");
        about.textured(&Example::color0, "color0", "The first colour").range(0, 1);
        about.textured(&Example::color1, "color1", "The second colour").range(0, 1);
        about.value(&Example::count, "count", "Pairs of stripes along u").range(1, 100);
    }

    // A rough mean, by which materials and lights choose their samples.
    Color average() const { return (color0 + color1) / 2; }

    // `at` also holds the position in the world, for solid textures.
    LUCIDA_KERNEL Color evaluate(const TexturePoint& at) const {
        return fract((at.uv.x + at.uv.y) * count) < 0.5F ? color0 : color1;
    }
};

}  // namespace lucida

LUCIDA_TEXTURE(lucida::Example, "example")
