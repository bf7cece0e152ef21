#include <lucida/texture.h>

namespace lucida {

struct Checkerboard {
    Color color0 = 0.4F;
    Color color1 = 0.2F;
    Affine to_uv;

    static void describe(Description<Checkerboard>& about) {
        about.summary("Two by two cells of two colours in each unit of uv.");
        about.textured(&Checkerboard::color0, "color0", "Colour of the cell at the origin").range(0, 1);
        about.textured(&Checkerboard::color1, "color1", "The other colour").range(0, 1);
        about.value(&Checkerboard::to_uv, "to_uv", "Maps the surface's uv to the pattern's");
    }

    Color average() const { return (color0 + color1) / 2; }

    LUCIDA_KERNEL Color evaluate(const TexturePoint& at) const {
        const Vec3 uv = to_uv.point({at.uv.x, at.uv.y, 0});
        const float odd = abs((fract(uv.x) > 0.5F ? 1.0F : 0.0F) - (fract(uv.y) > 0.5F ? 1.0F : 0.0F));
        return color0 * (1 - odd) + color1 * odd;
    }
};

}  // namespace lucida

LUCIDA_TEXTURE(lucida::Checkerboard, "checkerboard")
