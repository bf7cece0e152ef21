#include <lucida/volume.h>

namespace lucida {

struct ConstantVolume {
    Color value = 1;
    Affine to_world;
    Cuboid box;

    static void describe(Description<ConstantVolume>& about) {
        about.summary("One value everywhere.");
        about.value(&ConstantVolume::value, "value", "A number or a colour");
        about.value(&ConstantVolume::to_world, "to_world", "If given, a medium fills only this image of the unit cube");
    }

    void prepare(Setup& setup) {
        if (setup.given("to_world")) box = Cuboid::placed(setup, Matrix::from(to_world));
    }

    VolumeExtent extent() const { return {.maximum = value, .average = value, .box = box, .uniform = true}; }
    LUCIDA_KERNEL Color evaluate(Vec3 /*position*/) const { return value; }
};

}  // namespace lucida

LUCIDA_VOLUME(lucida::ConstantVolume, "constvolume")
