#include "cubic.h"

namespace lucida {

struct CatmullRom {
    static void describe(Description<CatmullRom>& about) { about.summary("A sharp cubic, with some ringing."); }

    LUCIDA_KERNEL float support() const { return 2; }
    LUCIDA_KERNEL float weight(float offset) const { return cubic_weight(offset, 0, 0.5F); }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::CatmullRom, "catmullrom")
