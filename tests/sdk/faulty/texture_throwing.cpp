#include <stdexcept>

#include "grey.h"

struct Throwing : Grey {
    Throwing() { throw std::runtime_error("planted in a constructor"); }
};

LUCIDA_TEXTURE(Throwing, "throwing")
