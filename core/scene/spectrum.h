/// Spectra in linear RGB.
#pragma once

#include <lucida/scene/node.h>

#include <utility>

namespace lucida {

/// Linear between the samples, whose wavelengths must rise, and zero outside them.
Spectrum spectrum_to_rgb(std::span<const std::pair<double, double>> nanometres_and_values);

/// Planck's law, in watts per square metre, steradian and nanometre.
Spectrum blackbody_to_rgb(double kelvin);

}  // namespace lucida
