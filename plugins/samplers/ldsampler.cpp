#include "sobol_points.h"

namespace lucida {

struct LowDiscrepancy : SobolPoints {
    static void describe(Description<LowDiscrepancy>& about) { about.summary("Another name for `sobol`."); }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::LowDiscrepancy, "ldsampler")
