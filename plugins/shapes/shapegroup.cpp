#include <lucida/primitive.h>

namespace lucida {

struct ShapeGroup {
    std::span<const Ref<Shape>> shapes;

    static void describe(Description<ShapeGroup>& about) {
        about.summary("Shapes that are stored once, and show only where an instance refers to them.");
        about.nested(&ShapeGroup::shapes, "shapes", "Its members, which may be lights or instances");
    }

    Group group() const { return {.members = shapes, .drawn = false}; }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::ShapeGroup, "shapegroup")
