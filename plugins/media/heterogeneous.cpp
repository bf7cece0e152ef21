#include "particles.h"

namespace lucida {

struct Heterogeneous : Particles {
    static void describe(Description<Heterogeneous>& about) {
        about.summary("A medium whose density or colour comes from volumes, such as smoke.");
        declare(about);
    }
};

}  // namespace lucida

LUCIDA_MEDIUM(lucida::Heterogeneous, "heterogeneous")
