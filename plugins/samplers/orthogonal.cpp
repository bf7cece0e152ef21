#include "sobol_points.h"

namespace lucida {

struct Orthogonal : SobolPoints {
    Flag jitter = true;
    int strength = 2;

    static void describe(Description<Orthogonal>& about) {
        about.summary("Another name for `sobol`.");
        about.value(&Orthogonal::jitter, "jitter", "Has no effect");
        about.value(&Orthogonal::strength, "strength", "Has no effect");
    }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::Orthogonal, "orthogonal")
