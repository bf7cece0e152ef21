#include "volume_tracer.h"

namespace lucida {

struct VolumePath : VolumePaths {
    static void describe(Description<VolumePath>& about) {
        about.summary("Path tracing with fog, smoke and light that scatters beneath surfaces.");
        declare(about);
    }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::VolumePath, "volpath")
