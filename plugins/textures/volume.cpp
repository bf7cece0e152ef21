#include <lucida/volume.h>

namespace lucida {

struct VolumeTexture {
    Color volume = 0.75F;

    static void describe(Description<VolumeTexture>& about) {
        about.summary("Colours a surface by the volume that it cuts through.");
        from_volume(about.textured(&VolumeTexture::volume, "volume", "Looked up at each point's place in the world"))
            .any_name();
    }

    Color average() const { return volume; }
    LUCIDA_KERNEL Color evaluate(const TexturePoint& /*at*/) const { return volume; }
};

}  // namespace lucida

LUCIDA_TEXTURE(lucida::VolumeTexture, "volume")
