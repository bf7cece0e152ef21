// <lucida/material.h> lists all that a material may have.
#include <lucida/material.h>

namespace lucida {

/// A matte surface that takes on a second colour toward its edges, like velvet.
struct Example {
    // The initialisers are the parameters' defaults.
    Color color = {0.5F, 0.03F, 0.08F};
    Color sheen = {1.0F, 0.7F, 0.7F};
    float falloff = 6;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("A matte surface with a sheen at its edges.");
        about.textured(&Example::color, "color", "Colour when seen from the front").range(0, 1);
        about.textured(&Example::sheen, "sheen", "Colour at the edges").range(0, 1);
        about.value(&Example::falloff, "falloff", "Higher values narrow the sheen").range(1, 20);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::diffuse; }
    LUCIDA_KERNEL Color albedo() const { return color; }

    // Both directions point away from the surface, whose normal is +z. `wo` leads to the viewer.
    // Returns the BSDF times the cosine, and the density with which `sample` picks `wi`.
    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (wo.z <= 0 || wi.z <= 0) return {};
        const Color tint = lerp(color, sheen, pow(1 - wo.z * wi.z, falloff));
        return {.value = tint * (wi.z * inv_pi), .pdf = wi.z * inv_pi};
    }

    // Picks the direction in which a path goes on. An empty result ends it.
    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        if (wo.z <= 0) return {};
        const Vec3 wi = cosine_hemisphere(random.direction);
        const Scattering there = evaluate(wo, wi);
        return {.wi = wi, .weight = there.value / there.pdf, .pdf = there.pdf, .lobe = Lobe::diffuse};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Example, "example")
