#include <lucida/phase.h>

namespace lucida {

struct Isotropic : EvenScattering {
    static void describe(Description<Isotropic>& about) { about.summary("Scatters evenly in all directions."); }
};

}  // namespace lucida

LUCIDA_PHASE(lucida::Isotropic, "isotropic")
