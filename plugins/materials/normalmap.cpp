#include "tilt.h"

namespace lucida {

struct NormalMap : Tilt {
    Color normal{0.5F, 0.5F, 1};

    static void describe(Description<NormalMap>& about) {
        about.summary("Shades a material with normals from a texture.");
        about.textured(&NormalMap::normal, "normalmap", "Tangent-space normals, mapped to [0, 1]; read images as raw")
            .range(0, 1)
            .required();
        declare(about);
    }

    LUCIDA_KERNEL Choice choose(const Approach& at) const {
        return tilted(at, {2 * normal.r - 1, 2 * normal.g - 1, 2 * normal.b - 1});
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::NormalMap, "normalmap")
