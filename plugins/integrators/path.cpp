#include "path_tracer.h"

namespace lucida {

struct PathIntegrator : PathLimits {
    static void describe(Description<PathIntegrator>& about) {
        about.summary("Path tracing: all light that bounces between surfaces. The one to start with.");
        about
            .value(&PathLimits::max_depth, "max_depth", "Most segments of a path: 1 shows only lights, -1 has no limit")
            .at_least(-1);
        about.value(&PathLimits::rr_depth, "rr_depth", "From this depth on, bright paths too may end at random")
            .at_least(1);
        about.value(&PathLimits::hide_emitters, "hide_emitters", "Keeps the camera from seeing lights directly");
    }

    static Media media() { return Media::ignored; }
    void render(Wave& wave) const { PathTracer(wave, *this).run(); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::PathIntegrator, "path")
