#include "path_tracer.h"

namespace lucida {

struct Direct {
    int shading_samples = 1;
    int emitter_samples = 1;
    int bsdf_samples = 1;
    Flag hide_emitters = false;

    static void describe(Description<Direct>& about) {
        constexpr std::string_view no_effect =
            "Has no effect: each sample takes one of the lights and one of the material";
        about.summary("Only the light that bounces once on its way to the camera.");
        about.value(&Direct::shading_samples, "shading_samples", no_effect).at_least(0);
        about.value(&Direct::emitter_samples, "emitter_samples", no_effect).at_least(0);
        about.value(&Direct::bsdf_samples, "bsdf_samples", no_effect).at_least(0);
        about.value(&Direct::hide_emitters, "hide_emitters", "Keeps the camera from seeing lights directly");
    }

    static Media media() { return Media::ignored; }
    void render(Wave& wave) const { trace_paths(wave, {.max_depth = 2, .hide_emitters = hide_emitters}); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::Direct, "direct")
