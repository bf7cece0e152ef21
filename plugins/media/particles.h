#pragma once

#include <lucida/medium.h>

namespace lucida {

/// A cloud of particles. Whether it needs tracking depends on its volumes, and not on the name it is given.
struct Particles {
    Color sigma_t = 1;
    Color albedo = 0.75F;
    float scale = 1;
    Ref<Phase> phase;
    Flag sample_emitters = true;
    Flag has_spectral_extinction = true;

    template <class T>
    static void declare(Description<T>& about) {
        from_volume(about.textured(&T::sigma_t, "sigma_t", "Extinction per scene unit")).range(0, 20);
        from_volume(about.textured(&T::albedo, "albedo", "Share of the extinction that is scattering")).range(0, 1);
        about.value(&T::scale, "scale", "Multiplies sigma_t").at_least(0);
        about.nested(&T::phase, "phase", "Where scattered light goes; isotropic without it").any_name();
        about.value(&T::sample_emitters, "sample_emitters", "Has no effect: lights are always sampled");
        about.value(&T::has_spectral_extinction, "has_spectral_extinction", "Has no effect: sigma_t tells");
    }

    LUCIDA_KERNEL Coefficients coefficients() const {
        const Color extinction = Color{max(sigma_t.r, 0.0F), max(sigma_t.g, 0.0F), max(sigma_t.b, 0.0F)} * scale;
        return {.extinction = extinction, .scattering = extinction * albedo};
    }
};

}  // namespace lucida
