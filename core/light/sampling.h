/// Steps that all ways of sampling lights share.
#pragma once

#include "light/light_point.h"
#include "render/wave_state.h"

namespace lucida {

/// Each numbered emitter, as it stands at its lane's time.
Lanes<Emitter> gather_emitters(WaveState& wave, int count, Lanes<uint32_t> numbers, Lanes<float> times);

/// The radiance from each point, with its light's textures evaluated there.
void evaluate_lights(WaveState& wave, int count, Lanes<Emitter> emitters, Lanes<LightPoint> points, Lanes<Color> out);

}  // namespace lucida
