#include <lucida/filter.h>

namespace lucida {

struct Lanczos {
    int lobes = 3;

    static void describe(Description<Lanczos>& about) {
        about.summary("A windowed sinc. The sharpest, but it rings beside bright edges.");
        about.value(&Lanczos::lobes, "lobes", "The radius in pixels").range(1, 8);
    }

    LUCIDA_KERNEL float support() const { return static_cast<float>(lobes); }

    LUCIDA_KERNEL float weight(float offset) const {
        const float x = max(abs(offset), 1e-6F) * pi;
        return sin(x) * sin(x / support()) * support() / square(x);
    }
};

}  // namespace lucida

LUCIDA_FILTER(lucida::Lanczos, "lanczos")
