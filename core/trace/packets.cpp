#include "trace/beam.h"
#include "trace/quad_test.h"
#include "trace/traversal.h"

#include <bit>

namespace lucida {
namespace {

using V = WideFloats;

HWY_INLINE WideVec3 normal_of(const Quad& quad, const Vec3& apex) {
    return plane_normal(in_all_lanes(apex), in_all_lanes(quad.b), in_all_lanes(quad.c));
}

/// A tiny tree's quads and items as one list. Testing all their boxes at once is quicker than waiting for each in turn.
struct Twigs {
    struct Twig {
        const BvhNode* node;
        int child;
        Link link;
        Vec3 normals[2];
    };

    [[gnu::noinline]] explicit Twigs(const Hierarchy& hierarchy) {
        for (const BvhNode& node :
             std::span(hierarchy.nodes, hierarchy.leaves <= tiny_tree ? hierarchy.node_count : 0)) {
            for (int child = 0; child < fan; ++child) {
                const Link link = node.children[child];
                if (kind_of(link) == LinkKind::item) list[count++] = {&node, child, link, {}};
                if (kind_of(link) != LinkKind::quad) continue;
                const Quad& quad = hierarchy.quads[number_of(link)];
                const auto normal = [&](const Vec3& apex) {
                    const WideVec3 n = normal_of(quad, apex);
                    return Vec3{hn::GetLane(n[0]), hn::GetLane(n[1]), hn::GetLane(n[2])};
                };
                list[count++] = {&node, child, link, {normal(quad.a), normal(quad.d)}};
            }
        }
    }

    Twig list[tiny_tree];
    int count = 0;
};

/// One vector of rays on its way through a tree.
template <Query Wanted>
class Packet {
public:
    struct Waiting {
        alignas(64) float entry[wide_lanes];
        Link link;
    };

    Packet(const Tree& through, Lanes<Ray> block_rays, Lanes<Hit> block_hits, int first_lane, Scratch& scratch)
        : sights(columns(block_rays, first_lane, 0), columns(block_rays, first_lane, 4)),
          tree(through),
          rays(block_rays),
          hits(block_hits),
          lane{0, first_lane},
          segments(scratch.lanes<Segment>(block_size)),
          found(scratch.lanes<Intersection>(block_size)) {
        for (int axis = 0; axis < 3; ++axis) {
            const V along = sights.direction[axis];
            inverse[axis] = all(1) / hn::CopySign(hn::Max(hn::Abs(along), all(1e-20F)), along);
            shift[axis] = hn::Neg(sights.origin[axis] * inverse[axis]);
        }
        t = column(hits, first_lane, 0);
        primitive = hn::Load(wide_words, &hits.word(lane, 1));
    }

    void trace(Waiting* const stack, Scratch& scratch) {
        const Bounds& box = tree.hierarchy.bounds;
        const auto inside =
            entry_into([&](int axis, int side) { return (side == 0 ? box.low : box.high)[axis]; }) < all(infinity);
        const auto first = hn::FindFirstTrue(wide_floats, inside);
        if (first < 0) return;
        const Vec3 heading = rays[lane.offset + static_cast<int>(first)].direction;
        const int octant = (heading.x < 0 ? 1 : 0) + (heading.y < 0 ? 2 : 0) + (heading.z < 0 ? 4 : 0);
        const BvhNode* const nodes = tree.hierarchy.nodes;
        const Beam beam(sights.origin, inverse, inside);
        Waiting* top = push_children(nodes[0], beam, octant, stack);
        while (top != stack) {
            const Link link = (--top)->link;
            if (hn::AllFalse(wide_floats, hn::Load(wide_floats, top->entry) < t * all(box_slack))) continue;
            if (kind_of(link) == LinkKind::node) {
                top = push_children(nodes[number_of(link)], beam, octant, top);
            } else if (kind_of(link) == LinkKind::quad) {
                const Quad& quad = tree.hierarchy.quads[number_of(link)];
                intersect(quad, [&](int which) LUCIDA_LAMBDA { return normal_of(quad, which == 0 ? quad.a : quad.d); });
            } else {
                intersect(number_of(link), scratch);
            }
        }
        store_hits();
    }

    void trace(const Twigs& twigs, Scratch& scratch) {
        static_assert(tiny_tree <= 64);
        uint64_t entered = 0;
        for (int i = 0; i < twigs.count; ++i) {
            const V entry = entry_into(*twigs.list[i].node, twigs.list[i].child);
            entered |= uint64_t{!hn::AllFalse(wide_floats, entry < all(infinity))} << i;
        }
        for (; entered != 0; entered &= entered - 1) {
            const Twigs::Twig& twig = twigs.list[std::countr_zero(entered)];
            if (kind_of(twig.link) == LinkKind::item) {
                intersect(number_of(twig.link), scratch);
            } else {
                intersect(tree.hierarchy.quads[number_of(twig.link)],
                          [&](int which) LUCIDA_LAMBDA { return in_all_lanes(twig.normals[which]); });
            }
        }
        store_hits();
    }

private:
    static V all(float x) { return hn::Set(wide_floats, x); }
    static V column(Columns from, int first_lane, int word) {
        return hn::BitCast(wide_floats, hn::Load(wide_words, &from.word({0, first_lane}, word)));
    }
    static WideVec3 columns(Columns from, int first_lane, int word) {
        return {column(from, first_lane, word), column(from, first_lane, word + 1), column(from, first_lane, word + 2)};
    }

    static void put(V values, Columns columns, int word) {
        hn::Store(hn::BitCast(wide_words, values), wide_words, &columns.word({}, word));
    }

    void store_hits() const {
        hn::Store(hn::BitCast(wide_words, t), wide_words, &hits.word(lane, 0));
        hn::Store(primitive, wide_words, &hits.word(lane, 1));
        Word* const instance = &hits.word(lane, 2);
        hn::Store(hn::IfThenZeroElse(found_here, hn::Load(wide_words, instance)), wide_words, instance);
    }

    /// Infinite for the rays that miss the child's box.
    HWY_INLINE V entry_into(const BvhNode& node, uint32_t child) const {
        return entry_into([&](int axis, int side) { return node.planes[axis][side][child]; });
    }

    template <class Plane>
    HWY_INLINE V entry_into(const Plane& plane) const {
        V near = all(0);
        V far = t;
        for (int axis = 0; axis < 3; ++axis) {
            const V low = hn::MulAdd(all(plane(axis, 0)), inverse[axis], shift[axis]);
            const V high = hn::MulAdd(all(plane(axis, 1)), inverse[axis], shift[axis]);
            near = hn::Max(near, hn::Min(low, high));
            far = hn::Min(far, hn::Max(low, high));
        }
        return hn::IfThenElse(near < far * all(box_slack), near, all(infinity));
    }

    HWY_INLINE Waiting* push_children(const BvhNode& node, const Beam& beam, int octant, Waiting* top) const {
        for (uint32_t steps = beam.candidates(node, octant); steps != 0; steps &= steps - 1) {
            const uint32_t child = node.order[octant] >> 4 * std::countr_zero(steps) & 15U;
            const V entry = entry_into(node, child);
            hn::Store(entry, wide_floats, top->entry);
            top->link = node.children[child];
            top += hn::AllFalse(wide_floats, entry < all(infinity)) ? 0 : 1;
        }
        return top;
    }

    template <class Normal>
    HWY_INLINE void intersect(const Quad& quad, const Normal& normal) {
        if (tree.hierarchy.hides(quad.id)) return;
        const auto [first, second, to_edge] =
            sights.cover(in_all_lanes(quad.a), in_all_lanes(quad.b), in_all_lanes(quad.c), in_all_lanes(quad.d));
        consider(sights.distance(first, to_edge, normal(0)), quad.id);
        consider(sights.distance(second, to_edge, normal(1)), quad.neighbour);
    }

    void intersect(uint32_t piece, Scratch& scratch) {
        const Tree::Member& member = tree.member_of(piece);
        if (member.is_hidden) return;
        const Scratch::Scope scope(scratch);
        const Batch<Segment, Intersection> batch{wide_lanes, segments, found,
                                                 scratch.columns(block_size, member.row_words)};
        const Affine& map = member.to_local.inverse;
        const WideVec3 offset = sights.origin - in_all_lanes(map.origin);
        for (int axis = 0; axis < 3; ++axis) {
            const WideVec3 row = in_all_lanes({map.x[axis], map.y[axis], map.z[axis]});
            put(member.is_mapped ? dot(row, offset) : sights.origin[axis], segments, axis);
            put(member.is_mapped ? dot(row, sights.direction) : sights.direction[axis], segments, 4 + axis);
        }
        put(all(0), segments, 3);
        put(t * all(just_beyond(1)), segments, 7);
        const Word* const row = member.row(piece);
        for (int word = 0; word < member.row_words; ++word)
            put(all(float_from_bits(row[word])), batch.parameters, word);
        member.primitive->intersect(batch);

        const V distance = hn::BitCast(wide_floats, hn::Load(wide_words, &found.word({}, 0)));
        Word* const part = &hits.word(lane, 3);
        const auto taken = consider(hn::IfThenElse(distance > all(0), distance, all(infinity)), piece);
        hn::Store(hn::IfThenElse(taken, hn::Load(wide_words, &found.word({}, 1)), hn::Load(wide_words, part)),
                  wide_words, part);
    }

    /// Takes the candidates that precede the hits so far, and says which those are.
    HWY_INLINE auto consider(V distance, uint32_t number) {
        const WideWords id = hn::Set(wide_words, number);
        auto hit = distance < t;
        if constexpr (Wanted == Query::nearest) {
            hit = hn::Or(hit, hn::And(distance == t, hn::RebindMask(wide_floats, id < primitive)));
        }

        t = hn::IfThenElse(hit, Wanted == Query::any ? all(0) : distance, t);
        primitive = hn::IfThenElse(hn::RebindMask(wide_words, hit), id, primitive);
        found_here = hn::Or(found_here, hn::RebindMask(wide_words, hit));
        return hn::RebindMask(wide_words, hit);
    }

    Sights sights;
    WideVec3 inverse;
    WideVec3 shift;
    V t;
    WideWords primitive;
    hn::Mask<decltype(wide_words)> found_here = hn::FirstN(wide_words, 0);
    const Tree& tree;
    Lanes<Ray> rays;
    Lanes<Hit> hits;
    Lane lane;
    Lanes<Segment> segments;  ///< For calls to plugins.
    Lanes<Intersection> found;
};

template <Query Wanted>
[[gnu::flatten]] void trace_all(const Tree& tree, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    const Scratch::Scope scope(scratch);
    auto* const stack = scratch.array<typename Packet<Wanted>::Waiting>(tree.hierarchy.stack_depth);
    const Twigs twigs(tree.hierarchy);
    for (int first = 0; first < count; first += wide_lanes) {
        const Scratch::Scope packet_scope(scratch);
        const int offset = first % block_size;
        Packet<Wanted> packet(tree, rays.from(first - offset), hits.from(first - offset), offset, scratch);
        twigs.count > 0 ? packet.trace(twigs, scratch) : packet.trace(stack, scratch);
    }
}

}  // namespace

void trace_packets(const Tree& tree, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    (query == Query::any ? trace_all<Query::any> : trace_all<Query::nearest>)(tree, scratch, count, rays, hits);
}

}  // namespace lucida
