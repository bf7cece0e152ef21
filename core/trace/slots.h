/// What interleaved traversal keeps for each ray in flight.
#pragma once

#include "trace/layout.h"
#include "trace/traversal.h"

namespace lucida {

/// A ray in the space that it is in. It fills a cache line.
struct Aim {
    struct Stretches {
        FanFloats near;
        FanFloats far;
    };

    Vec3 inverse;
    uint32_t near_planes = 0;  ///< A byte offset into a node for each axis, and the octant in the top byte.
    Vec3 shift;
    uint32_t far_planes = 0;
    Segment ray;  ///< It ends at the best hit so far.

    LUCIDA_KERNEL static Aim of(const Segment& ray) {
        constexpr uint32_t row_bytes = fan * sizeof(float);
        const Vec3 inverse{safe_inverse(ray.direction.x), safe_inverse(ray.direction.y), safe_inverse(ray.direction.z)};
        const uint32_t x = bits_of(inverse.x) >> 31U;
        const uint32_t y = bits_of(inverse.y) >> 31U;
        const uint32_t z = bits_of(inverse.z) >> 31U;
        const uint32_t offsets = (x | y << 8U | z << 16U) * row_bytes;
        return {inverse,
                offsets | (x | y << 1U | z << 2U) << 24U,
                {-ray.origin.x * inverse.x, -ray.origin.y * inverse.y, -ray.origin.z * inverse.z},
                offsets ^ 0x010101U * row_bytes,
                ray};
    }

    std::size_t octant() const { return byte_of(near_planes, 3); }

    /// Of the ray, within the box of each child.
    HWY_INLINE Stretches stretches(const BvhNode& node) const {
        FanFloats near = hn::Zero(fan_floats);
        FanFloats far = hn::Set(fan_floats, ray.t_max);
        for (int axis = 0; axis < 3; ++axis) {
            const auto crossings = [&](const uint32_t& offsets) LUCIDA_LAMBDA {
                const auto* const planes =
                    reinterpret_cast<const std::byte*>(node.planes[axis]) + byte_of(offsets, axis);
                return hn::MulAdd(hn::Load(fan_floats, reinterpret_cast<const float*>(planes)),
                                  hn::Set(fan_floats, inverse[axis]), hn::Set(fan_floats, shift[axis]));
            };
            near = hn::Max(near, crossings(near_planes));
            far = hn::Min(far, crossings(far_planes));
        }
        return {near, far * hn::Set(fan_floats, box_slack)};
    }

private:
    /// One load, where a shift would be a step more.
    static std::size_t byte_of(const uint32_t& word, int which) {
        return reinterpret_cast<const uint8_t*>(&word)[which];
    }
};

/// Rays, each with the link that it has come to and the top of its stack.
struct List {
    Word* rays = nullptr;
    Link* links = nullptr;
    Word* tops = nullptr;  ///< Places in the array of all stacks.
    int size = 0;

    List(Scratch& scratch, int capacity)
        : rays(scratch.array<Word>(capacity)),
          links(scratch.array<Link>(capacity)),
          tops(scratch.array<Word>(capacity)) {}

    HWY_INLINE void add(WideWords some_rays, WideWords some_links, WideWords some_tops,
                        hn::Mask<decltype(wide_words)> chosen) {
        append(wide_words, some_rays, chosen, rays + size);
        append(wide_words, some_links, chosen, links + size);
        append(wide_words, some_tops, chosen, tops + size);
        size += count_of(wide_words, chosen);
    }
};

}  // namespace lucida
