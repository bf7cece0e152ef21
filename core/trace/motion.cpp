#include "trace/motion.h"

#include <algorithm>
#include <cmath>

namespace lucida {
namespace {

/// The rotation of the polar decomposition, by averaging with the inverse transpose (Shoemake and Duff 1992).
Matrix nearest_rotation(Matrix m) {
    const double side = m.determinant() < 0 ? -1 : 1;
    for (auto& row : m.rows) row = {row[0] * side, row[1], row[2], 0};
    for (int step = 0; step < 60; ++step) {
        const Matrix inverse = m.inverse();
        if (!inverse.finite()) return {};
        for (int r = 0; r < 3; ++r) {
            for (int c = 0; c < 3; ++c) m.rows[r][c] = (m.rows[r][c] + inverse.rows[c][r]) / 2;
        }
    }
    return m;
}

Quaternion quaternion_of(const Matrix& rotation) {
    const auto& m = rotation.rows;
    // Each row is the quaternion times one of its own parts; the largest is the best conditioned.
    const std::array<std::array<double, 4>, 4> rows{{
        {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]},
    }};
    int best = 0;
    for (int i = 1; i < 4; ++i) best = rows[i][i] > rows[best][best] ? i : best;
    Quaternion q;
    for (int i = 0; i < 4; ++i) q[i] = static_cast<float>(rows[best][i] / (2 * std::sqrt(rows[best][best])));
    return q;
}

}  // namespace

Track::Track(const Animation& animation) {
    for (const Keyframe& frame : animation) {
        const Matrix rotation = nearest_rotation(frame.pose);
        Affine stretch = (rotation.inverse() * frame.pose).affine();
        stretch.origin = frame.pose.affine().origin;
        keys.push_back({static_cast<float>(frame.time), quaternion_of(rotation), stretch});
    }
}

std::vector<float> Track::times() const {
    std::vector<float> list(keys.size());
    std::ranges::transform(keys, list.begin(), &PoseKey::time);
    return list;
}

Motion Motion::from(const Animation& animation) {
    if (animation.size() == 1) return {.fixed = animation.front().pose};
    return {.links = {{{}, std::make_shared<Track>(animation)}}};
}

Affine Motion::at(float time) const {
    Affine pose = fixed.affine();
    for (std::size_t i = links.size(); i-- > 0;) pose = links[i].before * (links[i].track->at(time) * pose);
    return pose;
}

Bounds Motion::sweep(const Bounds& box) const {
    Bounds swept = first().bounds(box);
    if (!moves() || !box.finite()) return swept;
    std::vector<float> times;
    for (const Link& link : links) std::ranges::copy(link.track->times(), std::back_inserter(times));
    std::ranges::sort(times);

    // Between two looks, a corner strays from its chord by far less than the chord's length.
    constexpr int looks = 32;
    float stray = 0;
    Affine previous = first();
    for (std::size_t key = 1; key < times.size(); ++key) {
        for (int look = 1; look <= looks; ++look) {
            const Affine pose = at(lerp(times[key - 1], times[key], static_cast<float>(look) / looks));
            for (int c = 0; c < 8; ++c)
                stray = max(stray, length(pose.point(box.corner(c)) - previous.point(box.corner(c))));
            swept.add(pose.bounds(box));
            previous = pose;
        }
    }
    return {swept.low - splat(stray / 4), swept.high + splat(stray / 4)};
}

Motion operator*(const Motion& outer, const Motion& inner) {
    if (!inner.moves()) return {outer.links, outer.fixed * inner.fixed};
    Motion product{outer.links, inner.fixed};
    std::ranges::copy(inner.links, std::back_inserter(product.links));
    Affine& joint = product.links[outer.links.size()].before;
    joint = outer.fixed.affine() * joint;
    return product;
}

}  // namespace lucida
