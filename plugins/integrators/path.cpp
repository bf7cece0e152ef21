#include "path_tracer.h"

namespace lucida {

struct PathIntegrator : PathLimits {
    Flag guiding = true;

    static void describe(Description<PathIntegrator>& about) {
        about.summary("Path tracing: all light that bounces between surfaces. The one to start with.");
        declare(about);
        about.value(&PathIntegrator::guiding, "guiding",
                    "Learns from trial paths where light comes from, for less noise");
    }

    static Media media() { return Media::ignored; }
    bool guided() const { return guiding; }
    void render(Wave& wave) const { trace_paths(wave, *this); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::PathIntegrator, "path")
