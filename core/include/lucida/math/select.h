#pragma once

#include <lucida/math/vector.h>

namespace lucida {

/// `first ? a : b`. Between two named vectors that operator picks an address, which stops the vectoriser.
LUCIDA_KERNEL Vec3 select(bool first, Vec3 a, Vec3 b) {
    return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

}  // namespace lucida
