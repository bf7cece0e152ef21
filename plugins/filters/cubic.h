#pragma once

#include <lucida/filter.h>

namespace lucida {

/// The family of Mitchell and Netravali 1988, "Reconstruction Filters in Computer Graphics". Its support is 2.
LUCIDA_KERNEL float cubic_weight(float offset, float b, float c) {
    const float x = abs(offset);
    const float inner = polynomial(x, 6 - 2 * b, 0.0F, -18 + 12 * b + 6 * c, 12 - 9 * b - 6 * c);
    const float outer = polynomial(x, 8 * b + 24 * c, -12 * b - 48 * c, 6 * b + 30 * c, -b - 6 * c);
    return (x < 1 ? inner : outer) / 6;
}

}  // namespace lucida
