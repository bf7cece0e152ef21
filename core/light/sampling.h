/// Steps that all ways of sampling lights share.
#pragma once

#include "render/wave_state.h"

namespace lucida {

/// A point on a light, as a receiver sees it.
struct LightPoint {
    LightSample sample{};  ///< Its pdf is zero if there is none.
    Vec3 target{};         ///< Clear of the light's own surface.
    Vec2 barycentric{};
};

/// Each numbered emitter, as it stands at its lane's time.
Lanes<Emitter> gather_emitters(WaveState& wave, int count, Lanes<uint32_t> numbers, Lanes<float> times);

/// The radiance from each point, with its light's textures evaluated there.
void evaluate_lights(WaveState& wave, int count, Lanes<Emitter> emitters, Lanes<LightPoint> points, Lanes<Color> out);

}  // namespace lucida
