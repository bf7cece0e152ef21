#include "bidirectional_tracer.h"

namespace lucida {

struct Bidirectional : PathLimits {
    static constexpr bool splats = true;

    Flag light_image = true;
    Flag sample_direct = true;

    static void describe(Description<Bidirectional>& about) {
        about.summary("Bidirectional path tracing: for caustics, and for lamps behind shades or glass.");
        declare(about);
        about.value(&Bidirectional::light_image, "light_image", "Link paths from lights straight to the camera too");
        about.value(&Bidirectional::sample_direct, "sample_direct", "Has no effect: lights are always sampled");
    }

    void render(Wave& wave) const { BidirectionalTracer(wave, *this, light_image).run(); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::Bidirectional, "bdpt")
