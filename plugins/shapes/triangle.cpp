#include <lucida/primitive.h>

namespace lucida {

struct SingleTriangle {
    Vec3 p0{0, 0, 0};
    Vec3 p1{1, 0, 0};
    Vec3 p2{0, 1, 0};
    Color color0 = 1;
    Color color1 = 1;
    Color color2 = 1;

    static void describe(Description<SingleTriangle>& about) {
        about.summary("One triangle. The mesh_attribute texture blends its corners' colours as vertex_color.");
        about.position(&SingleTriangle::p0, "p0", "The first corner");
        about.position(&SingleTriangle::p1, "p1", "The second, counter-clockwise as seen from the front");
        about.position(&SingleTriangle::p2, "p2", "The third");
        about.value(&SingleTriangle::color0, "color0", "The colour at p0").range(0, 1);
        about.value(&SingleTriangle::color1, "color1", "The colour at p1").range(0, 1);
        about.value(&SingleTriangle::color2, "color2", "The colour at p2").range(0, 1);
    }

    Mesh mesh(Setup& /*setup*/) const {
        return {.vertices = {{p0}, {p1}, {p2}},
                .triangles = {{0, 1, 2}},
                .attributes = {{.name = "vertex_color", .values = {color0, color1, color2}}},
                .flat = true};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::SingleTriangle, "triangle")
