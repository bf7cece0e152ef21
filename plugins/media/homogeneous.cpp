#include "particles.h"

namespace lucida {

struct Homogeneous : Particles {
    static void describe(Description<Homogeneous>& about) {
        about.summary("A medium that is the same everywhere, such as fog or milk.");
        declare(about);
    }
};

}  // namespace lucida

LUCIDA_MEDIUM(lucida::Homogeneous, "homogeneous")
