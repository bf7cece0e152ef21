#include <lucida/sampler.h>

namespace lucida {

struct Independent {
    static void describe(Description<Independent>& about) {
        about.summary("Plain random numbers, with no stratification.");
    }

    LUCIDA_KERNEL static Random sample(uint32_t stream, uint32_t index) {
        const uint32_t start = hash(stream, index);
        const auto number = [start](uint32_t k) LUCIDA_LAMBDA { return unit_float(hash(start + k * 0x9e3779b9U)); };
        return {{unit_float(start), number(1)}, number(2), number(3)};
    }
};

}  // namespace lucida

LUCIDA_SAMPLER(lucida::Independent, "independent")
