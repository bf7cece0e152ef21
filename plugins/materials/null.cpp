#include <lucida/material.h>

namespace lucida {

struct Null {
    static void describe(Description<Null>& about) { about.summary("An invisible surface, to bound a medium."); }

    LUCIDA_KERNEL static Lobe lobes() { return Lobe::straight; }
    LUCIDA_KERNEL static Choice choose(const Approach& at) { return {.random = at.random}; }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Null, "null")
