#include "volume_tracer.h"

namespace lucida {

struct VolumePathMis : VolumePaths {
    static void describe(Description<VolumePathMis>& about) {
        about.summary("Another name for volpath, which weighs its colour channels by itself.");
        declare(about);
    }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::VolumePathMis, "volpathmis")
