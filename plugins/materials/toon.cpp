#include <lucida/material.h>

namespace lucida {

/// Cel shading. The cosine is rounded to the nearest band, so the bands scatter as much light as `diffuse` does.
struct Toon {
    Color color = 0.5F;
    Color highlight = 0.6F;
    int bands = 2;
    float highlight_angle = 15;
    float outline = 0.25F;
    static constexpr bool physical = false;

    static void describe(Description<Toon>& about) {
        about.summary("Flat bands of colour with a hard highlight and a dark outline, best under point lights.");
        about.textured(&Toon::color, "color", "Colour of the brightest band").range(0, 1);
        about.textured(&Toon::highlight, "highlight", "Colour that the highlight adds").range(0, 1);
        about.value(&Toon::bands, "bands", "Number of lit bands").range(1, 16);
        about.value(&Toon::highlight_angle, "highlight_angle", "Radius of the highlight, in degrees").range(0, 45);
        about.value(&Toon::outline, "outline", "Cosine to the viewer below which it takes no light").range(0, 1);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::diffuse; }
    LUCIDA_KERNEL Color albedo() const { return color; }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (wo.z <= outline || wi.z <= 0) return {};
        const auto steps = static_cast<float>(bands);
        const float level = floor(wi.z * steps + 0.5F) / steps;
        const bool shines = level > 0 && dot(wi, Vec3{-wo.x, -wo.y, wo.z}) > cos(radians(highlight_angle));
        return {.value = (color * level + highlight * (shines ? 1.0F : 0.0F)) * inv_pi, .pdf = wi.z * inv_pi};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        if (wo.z <= outline) return {};
        const Vec3 wi = cosine_hemisphere(random.direction);
        const Scattering there = evaluate(wo, wi);
        return {.wi = wi, .weight = there.value / there.pdf, .pdf = there.pdf, .lobe = Lobe::diffuse};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Toon, "toon")
