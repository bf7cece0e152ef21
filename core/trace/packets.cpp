/// Coherent rays go through the tree in packets of several vectors, which share each decision.

#include "trace/beam.h"
#include "trace/shuffle.h"
#include "trace/traversal.h"

#include <bit>

namespace lucida {
namespace {

constexpr int packet_size = 64;
constexpr int most_strands = packet_size / wide_lanes;
/// Rays whose directions differ by more than this go their own ways.
constexpr float widest_spread = 1;

HWY_INLINE WideFloats all(float x) { return hn::Set(wide_floats, x); }

/// One vector of a packet's rays.
struct Strand {
    HWY_INLINE Strand(Lanes<Ray> rays, Lanes<Hit> hits, Lane first)
        : sights(Sights::of(rays, first)), best(WideHit::load(hits, first)), lane(first) {}

    HWY_INLINE Sights::Mask enters(const WideVec3& low, const WideVec3& high) const {
        WideFloats near = all(0);
        WideFloats far = best.t;
        for (int axis = 0; axis < 3; ++axis) {
            const WideFloats a = hn::MulAdd(low[axis], inverse[axis], shift[axis]);
            const WideFloats b = hn::MulAdd(high[axis], inverse[axis], shift[axis]);
            near = hn::Max(near, hn::Min(a, b));
            far = hn::Min(far, hn::Max(a, b));
        }
        return near < far * all(box_slack);
    }

    Sights sights;
    WideHit best;
    WideVec3 inverse = inverse_of(sights.direction);
    WideVec3 shift{hn::Neg(sights.origin[0] * inverse[0]), hn::Neg(sights.origin[1] * inverse[1]),
                   hn::Neg(sights.origin[2] * inverse[2])};
    hn::Mask<decltype(wide_words)> found = hn::FirstN(wide_words, 0);
    Lane lane;
};

template <Query Wanted>
class PacketTracer {
public:
    PacketTracer(const Tree& through, Scratch& memory, Lanes<Ray> ray_lanes, Lanes<Hit> hit_lanes)
        : tree(through), scratch(memory), rays(ray_lanes), hits(hit_lanes) {}

    /// False, with nothing done, if the rays spread too far.
    [[gnu::flatten]] bool trace(int first, int end) {
        WideBounds origins;
        WideBounds directions;
        int count = 0;
        for (; first < end; first += wide_lanes) {
            const Strand& strand = *new (strands + count) Strand(rays, hits, Lane::at(first));
            const auto inside = strand.enters(in_all_lanes(hierarchy.bounds.low), in_all_lanes(hierarchy.bounds.high));
            origins.add(strand.sights.origin, inside);
            directions.add(strand.sights.direction, inside);
            count += hn::AllFalse(wide_floats, inside) ? 0 : 1;
        }
        if (count == 0) return true;
        const Bounds headings = directions.overall();
        if (max_component(headings.size()) > widest_spread) return false;
        descend(Beam(origins.overall(), headings), (1U << count) - 1);
        for (const Strand& strand : std::span(strands, count)) {
            strand.best.store(hits, strand.lane);
            move_to_main_tree(hits, strand.lane, strand.found);
        }
        return true;
    }

private:
    /// A set of strands has a bit for each.
    template <class Visit>
    HWY_INLINE void each_of(uint32_t set, const Visit& visit) const {
        for (; set != 0; set &= set - 1) visit(strands[std::countr_zero(set)], set & (0 - set));
    }

    void descend(const Beam& beam, uint32_t everyone) {
        int waiting = 0;
        const auto open = [&](uint32_t node, uint32_t set) LUCIDA_LAMBDA {
            hn::StoreU(hn::Set(fan_words, set), fan_words, sets + waiting);
            waiting += beam.list_candidates(hierarchy.nodes[node], node * fan, places + waiting);
        };
        for (open(0, everyone); waiting > 0;) {
            const BvhNode& node = hierarchy.nodes[places[--waiting] / fan];
            const uint32_t child = places[waiting] % fan;
            const WideVec3 low = in_all_lanes(node.box_of(child).low);
            const WideVec3 high = in_all_lanes(node.box_of(child).high);
            uint32_t set = 0;
            each_of(sets[waiting], [&](const Strand& strand, uint32_t bit) LUCIDA_LAMBDA {
                set |= bit * static_cast<uint32_t>(!hn::AllFalse(wide_floats, strand.enters(low, high)));
            });
            if (set == 0) continue;
            const Link link = node.children[child];
            if (kind_of(link) == LinkKind::node) {
                open(number_of(link), set);
            } else if (kind_of(link) == LinkKind::quad) {
                intersect(hierarchy.quads[number_of(link)], set);
            } else {
                intersect(number_of(link), set);
            }
        }
    }

    void intersect(const Quad& quad, uint32_t set) const {
        if (hierarchy.hides(quad.id)) return;
        const WideQuad wide = WideQuad::spread(quad);
        each_of(set, [&](Strand& strand, uint32_t /*bit*/) LUCIDA_LAMBDA {
            strand.found = hn::Or(strand.found, improve<Wanted>(strand.best, strand.sights.hit(wide)));
        });
    }

    void intersect(uint32_t piece, uint32_t set) const {
        const Tree::Member& member = tree.member_of(piece);
        if (member.is_hidden) return;
        int count = 0;
        each_of(set, [&](const Strand& strand, uint32_t /*bit*/) LUCIDA_LAMBDA {
            put_segments(strand, Lane::at(count));
            count += wide_lanes;
        });
        // With the walker's arithmetic, so that a hit does not depend on which of the two found it.
        if (member.is_mapped)
            for_each(count, [map = member.to_local, local = segments](Lane i) { local.set(i, map(local[i])); });
        const Scratch::Scope scope(scratch);
        member.primitive->intersect({count, segments, found, same_row(scratch, member.row(piece), member.row_words)});

        count = 0;
        each_of(set, [&](Strand& strand, uint32_t /*bit*/) LUCIDA_LAMBDA {
            const WideFloats t = floats_at(found, Lane::at(count), 0);
            const auto taken = improve<Wanted>(
                strand.best, {hn::IfThenElse(t > all(0), t, all(infinity)), hn::Set(wide_words, piece)});
            strand.found = hn::Or(strand.found, taken);
            Word* const part = &hits.word(strand.lane, 3);
            hn::Store(hn::IfThenElse(taken, hn::Load(wide_words, &found.word(Lane::at(count), 1)),
                                     hn::Load(wide_words, part)),
                      wide_words, part);
            count += wide_lanes;
        });
    }

    HWY_INLINE void put_segments(const Strand& strand, Lane first) const {
        const WideVec3& origin = strand.sights.origin;
        const WideVec3& direction = strand.sights.direction;
        Word* column = &segments.word(first, 0);
        for (const WideFloats word : {origin[0], origin[1], origin[2], all(0), direction[0], direction[1], direction[2],
                                      strand.best.t * all(just_beyond(1))}) {
            hn::Store(hn::BitCast(wide_words, word), wide_words, column);
            column += block_size;
        }
    }

    const Tree& tree;
    const Hierarchy& hierarchy = tree.hierarchy;
    Scratch& scratch;
    Lanes<Ray> rays;
    Lanes<Hit> hits;
    Strand* strands = scratch.array<Strand>(most_strands);
    /// The stack: a node's number times `fan` plus a child's, and the strands that have entered that node.
    Word* places = scratch.array<Word>(hierarchy.stack_depth);
    Word* sets = scratch.array<Word>(hierarchy.stack_depth);
    Lanes<Segment> segments = scratch.lanes<Segment>(packet_size);
    Lanes<Intersection> found = scratch.lanes<Intersection>(packet_size);
};

template <Query Wanted>
void trace_all(const World& world, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    const Scratch::Scope scope(scratch);
    PacketTracer<Wanted> tracer(world.main_tree(), scratch, rays, hits);
    int* const strays = scratch.array<int>(count);
    int left = 0;
    for (int first = 0; first < count; first += packet_size) {
        const int end = min(first + packet_size, count);
        if (tracer.trace(first, end)) continue;
        for (int lane = first; lane < end; ++lane) strays[left++] = lane;
    }
    if (left == 0) return;
    const LaneList lanes(strays, left);
    const auto some_hits = gathered(scratch, lanes, hits);
    walk_main_tree(world, scratch, Wanted, left, gathered(scratch, lanes, rays), some_hits);
    scatter_lanes(lanes, some_hits, hits);
}

}  // namespace

void trace_packets(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    (query == Query::any ? trace_all<Query::any> : trace_all<Query::nearest>)(world, scratch, count, rays, hits);
}

}  // namespace lucida
