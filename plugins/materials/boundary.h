#pragma once

#include <lucida/material.h>
#include <lucida/math/fresnel.h>

namespace lucida {

/// Near 589 nm; from Hecht's "Optics", under the names that Mitsuba gives them.
inline constexpr auto named_indices = std::to_array<NamedNumber>({
    {"vacuum", 1},
    {"helium", 1.000036F},
    {"hydrogen", 1.000132F},
    {"air", 1.000277F},
    {"carbon dioxide", 1.00045F},
    {"water ice", 1.31F},
    {"water", 1.333F},
    {"acetone", 1.36F},
    {"ethanol", 1.361F},
    {"fused quartz", 1.458F},
    {"carbon tetrachloride", 1.461F},
    {"pyrex", 1.47F},
    {"glycerol", 1.4729F},
    {"acrylic glass", 1.49F},
    {"polypropylene", 1.49F},
    {"benzene", 1.501F},
    {"bk7", 1.5046F},
    {"silicone oil", 1.52045F},
    {"sodium chloride", 1.544F},
    {"amber", 1.55F},
    {"pet", 1.575F},
    {"bromine", 1.661F},
    {"diamond", 2.419F},
});

/// Where two clear materials meet.
struct Boundary {
    float eta = 1.5046F;  ///< The index inside; after `prepare`, relative to that outside.
    float exterior = 1.000277F;
    Color specular_reflectance = 1;

    template <class T>
    static void declare(Description<T>& about) {
        about.value(&T::eta, "int_ior", "Refractive index behind the surface").named(named_indices).range(0.01F, 100);
        about.value(&T::exterior, "ext_ior", "Refractive index in front").named(named_indices).range(0.01F, 100);
        about.textured(&T::specular_reflectance, "specular_reflectance", "Tint of the reflection").range(0, 1);
    }

    void prepare(Setup& /*setup*/) { eta /= exterior; }
};

/// A boundary that light also crosses.
struct ClearBoundary : Boundary {
    Color specular_transmittance = 1;

    template <class T>
    static void declare(Description<T>& about) {
        Boundary::declare(about);
        about.textured(&T::specular_transmittance, "specular_transmittance", "Tint of the light that crosses")
            .range(0, 1);
    }

    LUCIDA_KERNEL Color albedo() const { return specular_transmittance; }
};

}  // namespace lucida
