#include "path_tracer.h"

namespace lucida {

struct PathIntegrator : PathLimits {
    static void describe(Description<PathIntegrator>& about) {
        about.summary("Path tracing: all light that bounces between surfaces. The one to start with.");
        declare(about);
    }

    static Media media() { return Media::ignored; }
    void render(Wave& wave) const { trace_paths(wave, *this); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::PathIntegrator, "path")
