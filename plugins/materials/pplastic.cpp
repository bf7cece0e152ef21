#include "rough_coat.h"

namespace lucida {

/// Baek et al. 2018, "Simultaneous Acquisition of Polarimetric SVBRDF and Normals", without the polarisation.
struct PolarizedPlastic : RoughCoat<PolarizedPlastic, Coat, BrushedRoughness> {
    static void describe(Description<PolarizedPlastic>& about) {
        about.summary("Rough plastic in which light meets the base only once.");
        declare(about);
    }

    LUCIDA_KERNEL Color base() const { return diffuse_reflectance; }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::PolarizedPlastic, "pplastic")
