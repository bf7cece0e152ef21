/// An outsider's material, which the editor has never heard of.
#include <lucida/material.h>

struct Felt {
    float fluff = 0.25F;

    static void describe(lucida::Description<Felt>& about) {
        about.summary("Swallows all light.");
        about.value(&Felt::fluff, "fluff", "Only there to be edited").range(0, 1);
    }

    static lucida::Lobe lobes() { return lucida::Lobe::diffuse; }
    static lucida::Scattering evaluate(lucida::Vec3 /*wo*/, lucida::Vec3 /*wi*/) { return {}; }
    static lucida::Bounce sample(lucida::Vec3 /*wo*/, lucida::Random /*random*/) { return {}; }
};

LUCIDA_MATERIAL(Felt, "felt")
