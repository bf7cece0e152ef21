#include "trace/references.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace lucida {
namespace {

/// Grows part of a shape's box by what rounding may do to the whole.
Bounds padded_part(const Bounds& part, const Bounds& whole) {
    const Vec3 pad = (max(abs(whole.low), abs(whole.high)) + splat(max_component(whole.size()))) * (6 * rounding_error);
    return {part.low - pad, part.high + pad};
}

/// The boxes of a quad's parts on the two sides of a plane, within `box`.
std::array<Bounds, 2> split_quad(const Quad& q, const Bounds& box, int axis, float position) {
    std::array<Bounds, 2> sides;
    for (const Vec3 corner : {q.a, q.b, q.c, q.d}) {
        if (corner[axis] <= position) sides[0].add(corner);
        if (corner[axis] >= position) sides[1].add(corner);
    }
    for (const auto& [a, b] : {std::pair{q.a, q.b}, {q.a, q.c}, {q.b, q.c}, {q.d, q.b}, {q.d, q.c}}) {
        if ((a[axis] < position) == (b[axis] < position)) continue;
        for (Bounds& side : sides) side.add(lerp(a, b, (position - a[axis]) / (b[axis] - a[axis])));
    }
    for (Bounds& side : sides) {
        const Bounds grown = padded_part(side, box_of(q));
        side = {max(grown.low, box.low), min(grown.high, box.high)};
    }
    return sides;
}

/// Cuts the boxes of quads before the build (Karras and Aila 2013, "Fast Parallel Construction of High-Quality
/// Bounding Volume Hierarchies"). Cuts follow one grid, so that neighbours share them. Embree's own spatial splits
/// trace about as fast, but take twice as long to build and can abort on thin boxes.
class Cutter {
public:
    Cutter(std::span<const Quad> source, const Bounds& bounds)
        : quads(source), origin(bounds.low), cell(max_component(bounds.size()) / grid) {}

    /// Appends at most `room` pieces to the list, and returns its new end.
    Reference* run(std::span<Reference> list, std::size_t room) const {
        std::vector<float> priorities(list.size());
        tbb::parallel_for(std::size_t{0}, list.size(), [&](std::size_t i) { priorities[i] = priority(list[i]); });
        const double share = static_cast<double>(room) / std::accumulate(priorities.begin(), priorities.end(), 1e-30);
        std::vector<std::size_t> starts(list.size() + 1, list.size());
        for (std::size_t i = 0; i < list.size(); ++i) {
            starts[i + 1] = starts[i] + static_cast<std::size_t>(std::min(priorities[i] * share, most_cuts));
        }
        tbb::parallel_for(std::size_t{0}, list.size(), [&](std::size_t i) {
            const std::span extra(list.data() + starts[i], starts[i + 1] - starts[i]);
            if (!extra.empty()) cut(quads[number_of(list[i].link)], list[i], extra);
        });
        return std::remove_if(list.data() + list.size(), list.data() + starts.back(),
                              [](const Reference& r) { return r.box().empty(); });
    }

private:
    static constexpr float grid = 1 << 20;
    static constexpr double most_cuts = 255;

    struct Plane {
        int axis = 0;
        int level = 0;  ///< Planes of this level are 2^level cells apart; zero if the box crosses none.
        float position = 0;
    };

    /// The coarsest plane of the grid that crosses the box, along an axis in which it is not thin.
    Plane plane_of(const Bounds& box) const {
        Plane best;
        for (int axis = 0; axis < 3; ++axis) {
            const float size = box.size()[axis];
            if (size < max_component(box.size()) / 8) continue;
            const auto cell_of = [&](float x) {
                return static_cast<uint32_t>(clamp((x - origin[axis]) / cell, 0.0F, grid - 1));
            };
            const uint32_t high = cell_of(box.high[axis] - size / 16);
            const auto level = static_cast<int>(std::bit_width(cell_of(box.low[axis] + size / 16) ^ high));
            if (level <= best.level) continue;
            best = {axis, level, origin[axis] + cell * static_cast<float>(high >> (level - 1) << (level - 1))};
        }
        return best;
    }

    /// By the area that endless cutting would take off the box, and by how high up in the tree its plane lies. Cutting
    /// one that fills half its box would cost more nodes than it saves tests.
    float priority(const Reference& reference) const {
        if (kind_of(reference.link) != LinkKind::quad) return 0;
        const Quad& q = quads[number_of(reference.link)];
        const auto shadows_of = [&](Vec3 apex) { return abs(cross((q.b - apex) / cell, (q.c - apex) / cell)) / 2; };
        const Vec3 shadows = shadows_of(q.a) + (q.neighbour != Quad::alone ? shadows_of(q.d) : Vec3{});
        const Vec3 size = reference.box().size() / cell;
        const float waste = size.x * (size.y + size.z) + size.y * size.z - 2 * (shadows.x + shadows.y + shadows.z);
        return std::cbrt(clamp(waste, 0.0F, 1e20F) * static_cast<float>(1 << plane_of(reference.box()).level));
    }

    void cut(const Quad& quad, Reference& piece, std::span<Reference> extra) const {
        if (extra.empty()) return;
        const Plane plane = plane_of(piece.box());
        const auto sides = split_quad(quad, piece.box(), plane.axis, plane.position);
        if (plane.level == 0 || sides[0].empty() || sides[1].empty())
            return void(std::ranges::fill(extra, Reference({}, no_link)));
        const float low = max_component(sides[0].size());
        const float share = clamp(low / (low + max_component(sides[1].size())), 0.0F, 1.0F);
        const auto below = static_cast<std::size_t>(std::lround(static_cast<float>(extra.size() - 1) * share));
        extra[0] = {sides[1], piece.link};
        piece = {sides[0], piece.link};
        cut(quad, piece, extra.subspan(1, below));
        cut(quad, extra[0], extra.subspan(1 + below));
    }

    std::span<const Quad> quads;
    Vec3 origin;
    float cell;
};

}  // namespace

std::span<Reference> make_references(const BuildInput& input, std::span<const Quad> quads, bool may_cut,
                                     Buffer& memory) {
    const std::size_t count = quads.size() + input.items;
    const std::size_t cuts = std::min<std::size_t>({quads.size(), quads.size() / 3 + 4096, 200'000});
    const std::size_t room = may_cut ? cuts : 0;
    memory = Buffer((count + room) * sizeof(Reference));
    Reference* const list = memory.as<Reference>().data();
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        const auto item = static_cast<uint32_t>(i - quads.size() + input.triangles.count);
        const Bounds box = i < quads.size() ? box_of(quads[i]) : input.item_bounds(item);
        list[i] = {padded_part(box, box),
                   i < quads.size() ? make_link(LinkKind::quad, i) : make_link(LinkKind::item, item)};
    });
    // Embree's builder squares coordinates.
    const auto unusable = [](const Reference& r) {
        return !r.box().finite() || max_component(max(abs(r.low), abs(r.high))) > 1e18F;
    };
    const std::span whole(list, std::remove_if(list, list + count, unusable));
    if (room == 0) return whole;
    Bounds bounds;
    for (const Reference& reference : whole) bounds.add(reference.box());
    return {list, Cutter(quads, bounds).run(whole, room)};
}

}  // namespace lucida
