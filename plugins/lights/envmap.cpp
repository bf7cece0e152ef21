#include "environment.h"

namespace lucida {

struct EnvironmentMap : Environment {
    std::string_view filename;
    float scale = 1;
    Flag mis_compensation = false;

    using Cases = lucida::Cases<&Environment::format, texel_formats>;

    static void describe(Description<EnvironmentMap>& about) {
        about.summary("Light from a panorama all round the scene, with +Y up.");
        about.path(&EnvironmentMap::filename, "filename", "A latitude-longitude image, best in high dynamic range");
        about.value(&EnvironmentMap::scale, "scale", "Multiplies the image").at_least(0);
        about.value(&EnvironmentMap::to_world, "to_world", "Turns the panorama");
        about.value(&EnvironmentMap::mis_compensation, "mis_compensation", "Has no effect");
    }

    void prepare(Setup& setup) {
        const Bitmap& image = setup.bitmap(filename);
        texels = Texels::of(image);
        format = Texels::format_of(image, false);
        prepare_sampling(setup);
    }

    LightExtent extent() const { return {.reach = Reach::environment, .strength = mean_luminance * scale}; }
    LUCIDA_KERNEL Color radiance(const LightSample& at) const { return color_at(at.uv) * scale; }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::EnvironmentMap, "envmap")
