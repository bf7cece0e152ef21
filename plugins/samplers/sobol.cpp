#include "sobol_points.h"

namespace lucida {

struct Sobol : SobolPoints {
    int scramble = 0;

    static void describe(Description<Sobol>& about) {
        about.summary("Owen-scrambled Sobol points: the least noise, best at powers of two.");
        about.value(&Sobol::scramble, "scramble", "Has no effect: points are always scrambled, by `seed`");
    }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::Sobol, "sobol")
