#include <lucida/primitive.h>

namespace lucida {

struct Instance {
    Ref<Shape> original;

    static void describe(Description<Instance>& about) {
        about.summary("A copy of a shapegroup that costs almost no memory.");
        about.nested(&Instance::original, "shapegroup", "The group, or any shape, to copy").any_name().required();
    }

    Group group() const { return {.members = {&original, 1}}; }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Instance, "instance")
