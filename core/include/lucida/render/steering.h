/// Path guiding for an integrator that declares `bool guided() const`. Core first renders a few trial paths with it,
/// notes which random numbers brought light where, and from then on crowds the numbers there. Materials and lights
/// notice nothing, and the image stays unbiased.
#pragma once

#include <lucida/render/wave.h>

namespace lucida {

/// What makes up for the steering of one point's numbers. As it stands, it changes nothing.
struct Steering {
    float light_weight = 1;   ///< Multiplies the light sample.
    float bounce_weight = 1;  ///< Multiplies the bounce's weight.
    /// For multiple importance sampling, on both sides: how many plain light samples this one is as good as.
    float light_samples = 1;
    /// Light fainter than this, by how rarely light gets through to here, is not worth a shadow ray every time.
    float faint_light = 0;
    float roulette = 0;

    /// The light whose shadow ray is to be traced: black, or raised to make up for that.
    LUCIDA_KERNEL Color thinned(Color light) const {
        const float chance = max(min(max_component(light) / faint_light, 1.0F), 0.05F);
        return light * (roulette < chance ? 1 / chance : 0);
    }
};

/// The points at which paths are about to scatter.
struct Crossroads {
    Lanes<SampleId> samples{};
    Lanes<int> depths{};  ///< How often each path has scattered before.
    Lanes<Receiver> receivers{};
    Lanes<Lobe> lobes{};
    Lanes<Random> for_light{};
    Lanes<Random> for_bounce{};
};

/// Changes the numbers in place, and overwrites `out`. Until the next call, light that is added to a sample as
/// `Term::direct` counts as its light sample's, and all later light as its bounce's. Without a guide,
/// it changes nothing.
void steer(Wave& wave, int count, const Crossroads& at, Lanes<Steering> out);

/// Only the CPU has `steer`.
#ifdef LUCIDA_CUDA
inline constexpr bool may_steer = false;
#else
inline constexpr bool may_steer = true;
#endif

}  // namespace lucida
