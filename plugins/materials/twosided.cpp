#include <lucida/material.h>

namespace lucida {

struct TwoSided {
    Ref<Material> front;
    Ref<Material> back;

    static void describe(Description<TwoSided>& about) {
        about.summary("Gives an opaque material a back side.");
        about.nested(&TwoSided::front, "front", "Material on the normal's side").required().any_name();
        about.nested(&TwoSided::back, "back", "Material on the other side; by default the same").any_name();
    }

    Ref<Material> both_sides() const { return back ? Ref<Material>{} : front; }

    LUCIDA_KERNEL Choice choose(const Approach& at) const {
        const bool behind = at.wo.z < 0;
        return {.material = behind && back ? back : front, .random = at.random, .mirrored = behind};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::TwoSided, "twosided")
