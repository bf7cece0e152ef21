#include "square.h"

#include <lucida/primitive.h>

namespace lucida {

struct Cube {
    Flag face_normals = true;

    static void describe(Description<Cube>& about) {
        about.summary("The cube from -1 to 1 on each axis, with a whole texture on each face.");
        about.value(&Cube::face_normals, "face_normals", "Has no effect: the faces are flat");
    }

    Mesh mesh(Setup& /*setup*/) const {
        constexpr Vec3 x{1, 0, 0};
        constexpr Vec3 y{0, 1, 0};
        constexpr Vec3 z{0, 0, 1};
        Mesh result{.has_uvs = true, .flat = true};
        for (const auto& [normal, u_axis] : {std::pair{-y, z}, {y, -x}, {x, y}, {z, y}, {-x, y}, {-z, -y}}) {
            add_square(result, normal, u_axis, cross(u_axis, normal), normal);
        }
        return result;
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Cube, "cube")
