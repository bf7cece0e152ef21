#include <lucida/filter.h>

namespace lucida {

struct Box {
    float radius = 0.5F;

    static void describe(Description<Box>& about) {
        about.summary("Averages the samples within each pixel. The fastest, but edges look jagged.");
        about.value(&Box::radius, "radius", "In pixels").range(0.5F, 8);
    }

    LUCIDA_KERNEL float support() const { return radius; }
    LUCIDA_KERNEL float weight(float /*offset*/) const { return 1; }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::Box, "box")
