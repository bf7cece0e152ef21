#include <lucida/filter.h>

namespace lucida {

struct Gaussian {
    float stddev = 0.5F;

    static void describe(Description<Gaussian>& about) {
        about.summary("A bell curve. Slightly soft, and without ringing.");
        about.value(&Gaussian::stddev, "stddev", "The standard deviation in pixels").range(0.05F, 2);
    }

    LUCIDA_KERNEL float support() const { return 4 * stddev; }
    /// Lowered so that it ends at zero.
    LUCIDA_KERNEL float weight(float offset) const { return max(exp(-square(offset / stddev) / 2) - exp(-8.0F), 0.0F); }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::Gaussian, "gaussian")
