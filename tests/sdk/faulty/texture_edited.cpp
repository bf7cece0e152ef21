#include "grey.h"

/// Built twice, as before and after an edit.
struct Edited : Grey {
    static void describe(lucida::Description<Edited>& about) { about.summary(EDITION); }
};

LUCIDA_TEXTURE(Edited, "edited")
