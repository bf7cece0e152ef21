#pragma once

#include <lucida/material.h>

namespace lucida {

/// Follows one of two specular rays, in proportion to its weight.
LUCIDA_KERNEL Bounce pick_ray(const SpecularRays& rays, float choice, Lobe crossing = Lobe::transmission) {
    const float reflected = mean(rays.reflected.weight);
    const float total = reflected + mean(rays.transmitted.weight);
    if (!(total > 0)) return {};
    const float chance = reflected / total;
    if (choice < chance) {
        return {
            .wi = rays.reflected.wi, .weight = rays.reflected.weight / chance, .pdf = chance, .lobe = Lobe::specular};
    }
    return {.wi = rays.transmitted.wi,
            .weight = rays.transmitted.weight / (1 - chance),
            .pdf = 1 - chance,
            .lobe = Lobe::specular | crossing,
            .eta = rays.transmitted.eta};
}

}  // namespace lucida
