/// What interleaved traversal keeps for each ray in flight.
#pragma once

#include "trace/layout.h"
#include "trace/world.h"

namespace lucida {

inline constexpr uint32_t row_bytes = fan * sizeof(float);

/// What the box and triangle tests need of a ray, in the space that it is in.
struct Aim {
    Vec3 inverse;
    Vec3 shift;
    uint32_t near_planes = 0;  ///< A byte offset into a node for each axis, and the octant in the top byte.
    uint32_t axes = 0;         ///< Likewise into a leaf's corner, with the ray's main axis last.
    Vec3 origin;               ///< This and the next are in the order of `axes`.
    Vec3 direction;
    Vec2 shear;

    LUCIDA_KERNEL static Aim of(Vec3 o, Vec3 d) {
        const Vec3 inverse{safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
        const uint32_t x = bits_of(d.x) >> 31U;
        const uint32_t y = bits_of(d.y) >> 31U;
        const uint32_t z = bits_of(d.z) >> 31U;
        const bool z_leads = abs(d.z) >= max(abs(d.x), abs(d.y));
        const bool y_leads = abs(d.y) >= abs(d.x);
        const auto turn = [=](Vec3 v) LUCIDA_LAMBDA {
            return z_leads ? v : y_leads ? Vec3{v.z, v.x, v.y} : Vec3{v.y, v.z, v.x};
        };
        return {inverse,
                {-o.x * inverse.x, -o.y * inverse.y, -o.z * inverse.z},
                (x | y << 8U | z << 16U) * row_bytes | (x | y << 1U | z << 2U) << 24U,
                (z_leads   ? 0x020100U
                 : y_leads ? 0x010002U
                           : 0x000201U) *
                    row_bytes,
                turn(o),
                turn(d),
                {-turn(d).x * turn(inverse).z, -turn(d).y * turn(inverse).z}};
    }
};

struct alignas(64) Slot {
    Hit hit;
    uint32_t top;  ///< Where its next link goes, in the array of all stacks.
    uint32_t instance;
    const std::byte* buffer;
    Aim aim;
    Segment ray;  ///< Kept only for pieces.
};
inline constexpr int slot_words = words_in<Slot>;

/// Rays, each with the link that it has come to.
struct List {
    Word* slots = nullptr;
    Link* links = nullptr;
    int size = 0;

    List(Scratch& scratch, int capacity) : slots(scratch.array<Word>(capacity)), links(scratch.array<Link>(capacity)) {}

    HWY_INLINE void add(WideWords some_slots, WideWords some_links, hn::Mask<decltype(wide_words)> chosen) {
        append(wide_words, some_slots, chosen, slots + size);
        append(wide_words, some_links, chosen, links + size);
        size += count_of(wide_words, chosen);
    }
};

}  // namespace lucida
