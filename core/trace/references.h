/// The boxes that a hierarchy is built over.
#pragma once

#include "trace/hierarchy.h"

namespace lucida {

/// Part or all of a primitive, laid out as Embree's builder takes it.
struct alignas(32) Reference {
    Vec3 low{};
    uint32_t unused = 0;
    Vec3 high{};
    uint32_t id = 0;

    Reference() = default;
    Reference(const Bounds& box, uint32_t number) : low(box.low), high(box.high), id(number) {}
    Bounds box() const { return {low, high}; }
};

/// A primitive's box, grown by what rounding may do to it.
Bounds padded_box(const BuildInput& input, uint32_t id);

/// One for each primitive that has a box, and several for a triangle that fills its box badly. They lie in `memory`,
/// and `bounds` grows to hold them.
std::span<Reference> make_references(const BuildInput& input, Buffer& memory, Bounds& bounds);

}  // namespace lucida
