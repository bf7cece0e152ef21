#include <cmath>

#include "grey.h"

/// Calls the C library, which keeps its loop from being vectorised.
struct Scalar : Grey {
    lucida::Color evaluate(const lucida::TexturePoint& at) const {
        return lucida::lerp(at.attribute, level, std::tgamma(dot(at.position, at.position)));
    }
};

LUCIDA_TEXTURE(Scalar, "scalar")
