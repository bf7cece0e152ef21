#include <lucida/material.h>

namespace lucida {

/// Scatters light equally in all directions, like chalk.
struct Diffuse {
    Color reflectance = 0.5F;

    static void describe(Description<Diffuse>& about) {
        about.summary("An ideal matte surface.");
        about.textured(&Diffuse::reflectance, "reflectance", "Share of light that is scattered").range(0, 1);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::diffuse; }
    LUCIDA_KERNEL Color albedo() const { return reflectance; }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (wo.z <= 0 || wi.z <= 0) return {};
        return {.value = reflectance * (wi.z * inv_pi), .pdf = wi.z * inv_pi};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        if (wo.z <= 0) return {};
        const Vec3 wi = cosine_hemisphere(random.direction);
        return {.wi = wi, .weight = reflectance, .pdf = wi.z * inv_pi, .lobe = Lobe::diffuse};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Diffuse, "diffuse")
