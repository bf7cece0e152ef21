#include "boundary.h"
#include "specular.h"

namespace lucida {

/// Two parallel boundaries so close that light leaves in the direction it came.
struct ThinDielectric : ClearBoundary {
    static void describe(Description<ThinDielectric>& about) {
        about.summary("A pane of glass, modelled as one surface.");
        declare(about);
    }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::specular | Lobe::transmission | Lobe::straight; }

    /// Summed over all bounces between the two faces.
    LUCIDA_KERNEL float reflected(Vec3 wo) const {
        const float once = fresnel_dielectric(abs(wo.z), eta);
        return 2 * once / (1 + once);
    }

    LUCIDA_KERNEL Color pass_through(Vec3 wo) const { return specular_transmittance * (1 - reflected(wo)); }
    LUCIDA_KERNEL static Scattering evaluate(Vec3 /*wo*/, Vec3 /*wi*/) { return {}; }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        return pick_ray(specular_rays(wo), random.choice, Lobe::transmission | Lobe::straight);
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        return {{reflect(wo), specular_reflectance * reflected(wo)}, {-wo, pass_through(wo)}};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::ThinDielectric, "thindielectric")
