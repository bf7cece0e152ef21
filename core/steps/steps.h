/// This folder's sources use only a Wave's services, and are compiled once for each device.
#pragma once

#include <lucida/render/layer.h>
#include <lucida/render/wave.h>

namespace lucida {

/// Follows shadow rays from surface to surface, each of which takes its part of `shares[homes[i]]`. Spoils the rays
/// and the homes.
void filter_light(Wave& wave, int count, Lanes<Ray> rays, Lanes<int> homes, Lanes<Color> shares, Clear clear);

/// What camera rays see first, for the filtered outputs.
Shading first_sight(Wave& wave, int count, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits);
Lanes<Color> output_values(Wave& wave, const Shading& sight, Output output);

}  // namespace lucida
