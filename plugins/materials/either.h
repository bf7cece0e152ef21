#pragma once

#include <lucida/material.h>

namespace lucida {

/// Hands a hit to `second` with the given chance, and else to `first`.
LUCIDA_KERNEL Choice either(Ref<Material> first, Ref<Material> second, float chance, float random) {
    const float share = clamp(chance, 0.0F, 1.0F);
    const bool takes_second = random < share;
    const float rest = (takes_second ? random : random - share) / (takes_second ? share : 1 - share);
    return {.material = {takes_second ? second.id : first.id}, .random = min(rest, below_one)};
}

}  // namespace lucida
