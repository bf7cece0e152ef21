#pragma once

#include <lucida/math/color.h>

namespace lucida {

/// A colour's part in `LightExtent::strength`. A channel outside the gamut must not cancel the others.
inline float strength_of(Color c) { return luminance({abs(c.r), abs(c.g), abs(c.b)}); }

}  // namespace lucida
