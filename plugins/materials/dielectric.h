#pragma once

#include "boundary.h"
#include "specular.h"

namespace lucida {

/// The smooth surface of a clear solid or liquid.
struct Dielectric : ClearBoundary {
    static void describe(Description<Dielectric>& about) {
        about.summary("Smooth glass, water or another clear body.");
        declare(about);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::specular | Lobe::transmission; }
    /// The index on the far side over that on `wo`'s.
    LUCIDA_KERNEL float eta_from(Vec3 wo) const { return wo.z > 0 ? eta : 1 / eta; }

    LUCIDA_KERNEL static Scattering evaluate(Vec3 /*wo*/, Vec3 /*wi*/) { return {}; }
    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const { return pick_ray(specular_rays(wo), random.choice); }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        const float ratio = eta_from(wo);
        const float reflected = fresnel_dielectric(abs(wo.z), ratio);
        return {{reflect(wo), specular_reflectance * reflected},
                {refract(wo, ratio), specular_transmittance * (1 - reflected), ratio}};
    }

    /// Classic shadow rays do not bend, so they leave a body as easily as they entered it.
    LUCIDA_KERNEL Color pass_through(Vec3 wo) const {
        return specular_transmittance * (1 - fresnel_dielectric(abs(wo.z), max(eta, 1 / eta)));
    }
};

}  // namespace lucida
