#pragma once

#include <lucida/material.h>

namespace lucida {

/// What the wrappers that tilt the shading normal have in common.
struct Tilt {
    Ref<Material> material;
    Flag flip_invalid_normals = true;
    Flag use_shadowing_function = true;

    template <class T>
    static void declare(Description<T>& about) {
        about.nested(&T::material, "material", "Material of the surface").required().any_name();
        about.value(&T::flip_invalid_normals, "flip_invalid_normals",
                    "Turn back a normal that faces away from the ray");
        about.value(&T::use_shadowing_function, "use_shadowing_function",
                    "Has no effect: the unlit side's edge is always soft");
    }

    void prepare(Setup& setup) const {
        if (!use_shadowing_function)
            setup.warn("use_shadowing_function stays on: the edge of the unlit side is softened");
    }

    /// `normal` may have any length. The flip is that of Schüssler et al. 2017.
    LUCIDA_KERNEL Choice tilted(const Approach& at, Vec3 normal) const {
        const float size = length(normal);
        if (!(size > 0 && size < infinity)) return {.material = material, .random = at.random};
        const float turn = flip_invalid_normals && at.wo.z * dot(at.wo, normal) <= 0 ? -1 : 1;
        return {.material = material,
                .random = at.random,
                .normal = Vec3{normal.x * turn, normal.y * turn, normal.z} / size};
    }
};

}  // namespace lucida
