#include "square.h"

#include <lucida/primitive.h>

namespace lucida {

struct Rectangle {
    static void describe(Description<Rectangle>& about) {
        about.summary("The square from -1 to 1 in x and y, facing +z.");
    }

    Mesh mesh(Setup& /*setup*/) const {
        Mesh result{.has_uvs = true, .flat = true};
        add_square(result, {}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1});
        return result;
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Rectangle, "rectangle")
