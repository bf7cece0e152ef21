#include <lucida/filter.h>

namespace lucida {

struct Tent {
    float radius = 1;

    static void describe(Description<Tent>& about) {
        about.summary("Weights fall in a straight line. Sharp, and without ringing.");
        about.value(&Tent::radius, "radius", "In pixels").range(0.1F, 8);
    }

    LUCIDA_KERNEL float support() const { return radius; }
    LUCIDA_KERNEL float weight(float offset) const { return 1 - abs(offset) / radius; }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::Tent, "tent")
