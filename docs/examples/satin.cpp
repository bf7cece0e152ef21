#include <lucida/material.h>

namespace lucida {

struct Satin {
    Color tint = {0.9F, 0.6F, 0.3F};
    float shininess = 20;

    static void describe(Description<Satin>& about) {
        about.summary("A soft, glossy reflection.");
        about.textured(&Satin::tint, "tint", "Share of light that is reflected").range(0, 1);
        about.value(&Satin::shininess, "shininess", "Higher values sharpen the reflection").range(1, 500);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::glossy; }
    LUCIDA_KERNEL Color albedo() const { return tint; }

    LUCIDA_KERNEL static Vec3 mirrored(Vec3 w) { return {-w.x, -w.y, w.z}; }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (wo.z <= 0 || wi.z <= 0) return {};
        const float lobe = pow(dot(mirrored(wo), wi), shininess) / (2 * pi);
        return {.value = tint * ((shininess + 2) * lobe * wi.z), .pdf = (shininess + 1) * lobe};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        const float cosine = pow(1 - random.direction.x, 1 / (shininess + 1));
        const float sine = safe_sqrt(1 - square(cosine));
        const SinCos turn = sincos(2 * pi * random.direction.y);
        const Vec3 wi = Frame::about(mirrored(wo)).to_world({sine * turn.cos, sine * turn.sin, cosine});

        const Scattering there = evaluate(wo, wi);
        if (there.pdf <= 0) return {};
        return {.wi = wi, .weight = there.value / there.pdf, .pdf = there.pdf, .lobe = Lobe::glossy};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Satin, "satin")
