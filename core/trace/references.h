/// The boxes that a hierarchy is built over.
#pragma once

#include "trace/hierarchy.h"

namespace lucida {

/// Part or all of a quad or an item, laid out as Embree's builder takes it.
struct alignas(32) Reference {
    Vec3 low{};
    uint32_t unused = 0;
    Vec3 high{};
    Link link = no_link;

    Reference() = default;
    Reference(const Bounds& box, Link target) : low(box.low), high(box.high), link(target) {}
    Bounds box() const { return {low, high}; }
};

/// One for each quad and item that has a box, and several for a quad that fills its box badly. They lie in `memory`.
std::span<Reference> make_references(const BuildInput& input, std::span<const Quad> quads, bool may_cut,
                                     Buffer& memory);

}  // namespace lucida
