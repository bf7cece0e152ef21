#include "trace/beam.h"

#include "trace/traversal.h"

#include <bit>

namespace lucida {
namespace {

using V = WideFloats;

/// One vector of rays on its way through a tree.
template <Query Wanted>
class Packet {
public:
    struct Waiting {
        alignas(64) float entry[wide_lanes];
        Link link;
    };

    Packet(const Tree& through, Lanes<Ray> block_rays, Lanes<Hit> block_hits, int first_lane, Scratch& scratch)
        : sights(Sights::of(block_rays, {0, first_lane})),
          best(WideHit::load(block_hits, {0, first_lane})),
          tree(through),
          rays(block_rays),
          hits(block_hits),
          lane{0, first_lane},
          segments(scratch.lanes<Segment>(block_size)),
          found(scratch.lanes<Intersection>(block_size)) {}

    void trace(Waiting* const stack, Scratch& scratch) {
        const auto inside = entry_into(tree.hierarchy.bounds) < all(infinity);
        const auto first = hn::FindFirstTrue(wide_floats, inside);
        if (first < 0) return;
        const Vec3 heading = rays[lane.offset + static_cast<int>(first)].direction;
        const int octant = (heading.x < 0 ? 1 : 0) + (heading.y < 0 ? 2 : 0) + (heading.z < 0 ? 4 : 0);
        const BvhNode* const nodes = tree.hierarchy.nodes;
        const Beam beam(sights.origin, inverse, inside);
        Waiting* top = push_children(nodes[0], beam, octant, stack);
        while (top != stack) {
            const Link link = (--top)->link;
            if (hn::AllFalse(wide_floats, hn::Load(wide_floats, top->entry) < best.t * all(box_slack))) continue;
            if (kind_of(link) == LinkKind::node) {
                top = push_children(nodes[number_of(link)], beam, octant, top);
            } else if (kind_of(link) == LinkKind::quad) {
                intersect(tree.hierarchy.quads[number_of(link)]);
            } else {
                intersect(number_of(link), scratch);
            }
        }
        store_hits();
    }

private:
    static V all(float x) { return hn::Set(wide_floats, x); }
    static void put(V values, Columns columns, int word) {
        hn::Store(hn::BitCast(wide_words, values), wide_words, &columns.word({}, word));
    }

    void store_hits() const {
        best.store(hits, lane);
        move_to_main_tree(hits, lane, found_here);
    }

    /// Infinite for the rays that miss the box.
    HWY_INLINE V entry_into(const Bounds& box) const {
        V near = all(0);
        V far = best.t;
        for (int axis = 0; axis < 3; ++axis) {
            const V low = hn::MulAdd(all(box.low[axis]), inverse[axis], shift[axis]);
            const V high = hn::MulAdd(all(box.high[axis]), inverse[axis], shift[axis]);
            near = hn::Max(near, hn::Min(low, high));
            far = hn::Min(far, hn::Max(low, high));
        }
        return hn::IfThenElse(near < far * all(box_slack), near, all(infinity));
    }

    HWY_INLINE Waiting* push_children(const BvhNode& node, const Beam& beam, int octant, Waiting* top) const {
        for (uint32_t steps = beam.candidates(node, octant); steps != 0; steps &= steps - 1) {
            const uint32_t child = node.order[octant] >> 4 * std::countr_zero(steps) & 15U;
            const V entry = entry_into(node.box_of(child));
            hn::Store(entry, wide_floats, top->entry);
            top->link = node.children[child];
            top += hn::AllFalse(wide_floats, entry < all(infinity)) ? 0 : 1;
        }
        return top;
    }

    HWY_INLINE void intersect(const Quad& quad) {
        if (tree.hierarchy.hides(quad.id)) return;
        const auto [distance, id] = sights.hit(WideQuad::spread(quad));
        consider(distance, id);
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
        put(best.t * all(just_beyond(1)), segments, 7);
        const Word* const row = member.row(piece);
        for (int word = 0; word < member.row_words; ++word)
            put(all(float_from_bits(row[word])), batch.parameters, word);
        member.primitive->intersect(batch);

        const V distance = hn::BitCast(wide_floats, hn::Load(wide_words, &found.word({}, 0)));
        Word* const part = &hits.word(lane, 3);
        const auto taken =
            consider(hn::IfThenElse(distance > all(0), distance, all(infinity)), hn::Set(wide_words, piece));
        hn::Store(hn::IfThenElse(taken, hn::Load(wide_words, &found.word({}, 1)), hn::Load(wide_words, part)),
                  wide_words, part);
    }

    /// Takes the candidates that precede the hits so far, and says which those are.
    HWY_INLINE auto consider(V distance, WideWords id) {
        const auto hit = improve<Wanted>(best, {distance, id});
        found_here = hn::Or(found_here, hit);
        return hit;
    }

    Sights sights;
    WideHit best;
    WideVec3 inverse = inverse_of(sights.direction);
    WideVec3 shift{hn::Neg(sights.origin[0] * inverse[0]), hn::Neg(sights.origin[1] * inverse[1]),
                   hn::Neg(sights.origin[2] * inverse[2])};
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
    for (int first = 0; first < count; first += wide_lanes) {
        const Scratch::Scope packet_scope(scratch);
        const int offset = first % block_size;
        Packet<Wanted> packet(tree, rays.from(first - offset), hits.from(first - offset), offset, scratch);
        packet.trace(stack, scratch);
    }
}

}  // namespace

void trace_packets(const Tree& tree, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    (query == Query::any ? trace_all<Query::any> : trace_all<Query::nearest>)(tree, scratch, count, rays, hits);
}

}  // namespace lucida
