#include "either.h"

namespace lucida {

struct Blend {
    Ref<Material> first;
    Ref<Material> second;
    float weight = 0.5F;

    static void describe(Description<Blend>& about) {
        about.summary("A mixture of two materials.");
        about.nested(&Blend::first, "first", "Material where the weight is 0").required().any_name();
        about.nested(&Blend::second, "second", "Material where the weight is 1").required().any_name();
        about.textured(&Blend::weight, "weight", "Share of the second material").range(0, 1);
    }

    LUCIDA_KERNEL Choice choose(const Approach& at) const { return either(first, second, weight, at.random); }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Blend, "blendbsdf")
