/// Transforms that change with time.
#pragma once

#include <lucida/plugin/description.h>
#include <lucida/scene/node.h>

#include "trace/pose_keys.h"

namespace lucida {

struct Track {
    explicit Track(const Animation& animation);

    Affine at(float time) const { return pose_at(keys.data(), static_cast<int>(keys.size()), time); }
    std::vector<float> times() const;

    std::vector<PoseKey> keys;
};

/// A product of fixed and animated transforms.
struct Motion {
    struct Link {
        Affine before;
        std::shared_ptr<const Track> track;
    };

    /// The pose is links[0].before * links[0].track * links[1].before * ... * fixed.
    std::vector<Link> links{};
    Matrix fixed{};

    static Motion from(const Animation& animation);

    bool moves() const { return !links.empty(); }
    Affine at(float time) const;
    /// Where the first keys put it.
    Affine first() const { return at(-infinity); }
    /// Holds the box at all times.
    Bounds sweep(const Bounds& box) const;

    friend Motion operator*(const Motion& outer, const Motion& inner);
};

LUCIDA_KERNEL Affine operator*(const Affine& a, const Affine& b) {
    return {a.vector(b.x), a.vector(b.y), a.vector(b.z), a.point(b.origin)};
}

}  // namespace lucida
