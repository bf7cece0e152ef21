#include "cubic.h"

namespace lucida {

struct Mitchell {
    float b = 1.0F / 3;
    float c = 1.0F / 3;

    static void describe(Description<Mitchell>& about) {
        about.summary("A cubic that trades blur against ringing.");
        about.value(&Mitchell::b, "B", "More blurs").range(0, 2);
        about.value(&Mitchell::c, "C", "More sharpens, and rings").range(0, 2);
    }

    LUCIDA_KERNEL float support() const { return 2; }
    LUCIDA_KERNEL float weight(float offset) const { return cubic_weight(offset, b, c); }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::Mitchell, "mitchell")
