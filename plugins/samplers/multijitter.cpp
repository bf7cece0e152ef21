#include "sobol_points.h"

namespace lucida {

struct MultiJitter : SobolPoints {
    Flag jitter = true;

    static void describe(Description<MultiJitter>& about) {
        about.summary("Another name for `sobol`.");
        about.value(&MultiJitter::jitter, "jitter", "Has no effect");
    }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::MultiJitter, "multijitter")
