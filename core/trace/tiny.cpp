/// In a tiny tree, a vector of scattered rays first meets all the boxes, which is quicker than waiting for each answer,
/// and then the quads that any of them may hit. Pieces wait until the end, for one call each.

#include "trace/shuffle.h"
#include "trace/traversal.h"
#include "trace/wide_rays.h"

#include <bit>

namespace lucida {
namespace {

constexpr hn::RebindToSigned<decltype(wide_words)> wide_ints;

/// Of the two triangles of each quad.
struct Normals {
    explicit Normals(const Hierarchy& hierarchy) {
        for (std::size_t first = 0; first < hierarchy.quad_count; first += wide_lanes) {
            const WideQuad quads = WideQuad::load(
                [&](int lane) { return words_of(hierarchy.quads[std::min(first + lane, hierarchy.quad_count - 1)]); });
            for (int axis = 0; axis < 3; ++axis) {
                hn::StoreU(quads.normal[axis], wide_floats, &axes[0][axis][first]);
                hn::StoreU(quads.neighbour_normal[axis], wide_floats, &axes[1][axis][first]);
            }
        }
    }

    HWY_INLINE WideVec3 spread(int quad, int triangle) const {
        return in_all_lanes({axes[triangle][0][quad], axes[triangle][1][quad], axes[triangle][2][quad]});
    }

    float axes[2][3][tiny_quads];
};

/// The boxes that can be entered, node by node.
class Boxes {
public:
    struct Entered {
        uint32_t quads = 0;  ///< A bit for each, by any ray.
        WideWords pieces = hn::Zero(wide_words);
    };

    Boxes(const Tree& tree, Scratch& scratch)
        : list(scratch.array<Box>(tree.hierarchy.node_count * fan)),
          starts(scratch.array<int>(tree.hierarchy.node_count + 1)) {
        const Hierarchy& hierarchy = tree.hierarchy;
        int count = starts[0] = 0;
        for (std::size_t n = 0; n < hierarchy.node_count; starts[++n] = count) {
            for (int child = 0; child < fan; ++child) {
                const Link link = hierarchy.nodes[n].children[child];
                const uint32_t number = number_of(link);
                Box box = Box::of(kind_of(link) == LinkKind::quad ? box_of(hierarchy.quads[number])
                                                                  : hierarchy.nodes[n].box_of(child));
                if (kind_of(link) == LinkKind::node) box.node = uint64_t{1} << number;
                if (kind_of(link) == LinkKind::quad && !hierarchy.hides(hierarchy.quads[number].id))
                    box.quad = 1U << number;
                if (kind_of(link) == LinkKind::item) box.piece = 1U << (number - tree.triangles);
                if (link != no_link) list[count++] = box;
            }
        }
    }

    HWY_INLINE Entered entered_by(const Sights& rays, WideFloats end) const {
        const WideVec3 inverse = inverse_of(rays.direction);
        const WideVec3 rate{hn::Abs(inverse[0]), hn::Abs(inverse[1]), hn::Abs(inverse[2])};
        const WideVec3 backward{hn::Neg(inverse[0]), hn::Neg(inverse[1]), hn::Neg(inverse[2])};
        // The floats that matter sort as their bits do, and more units compare integers.
        const auto bits = [](WideFloats x) LUCIDA_LAMBDA { return hn::BitCast(wide_ints, x); };
        const auto slack = hn::Set(wide_ints, static_cast<int>((box_slack - 1) / rounding_error));
        Entered entered;
        for (uint64_t waiting = 1; waiting != 0; waiting &= waiting - 1) {
            const int node = std::countr_zero(waiting);
            for (const Box& box : std::span(list + starts[node], list + starts[node + 1])) {
                auto near = hn::Set(wide_ints, static_cast<int>(bits_of(std::numeric_limits<float>::min())));
                auto far = bits(end);
                for (int axis = 0; axis < 3; ++axis) {
                    const WideFloats middle =
                        (rays.origin[axis] - hn::Set(wide_floats, box.center[axis])) * backward[axis];
                    const WideFloats reach = hn::Set(wide_floats, box.reach[axis]);
                    near = hn::Max(near, bits(hn::NegMulAdd(reach, rate[axis], middle)));
                    far = hn::Min(far, bits(hn::MulAdd(reach, rate[axis], middle)));
                }
                const auto enters = hn::RebindMask(wide_words, near - slack < far);
                const uint64_t any = 0 - static_cast<uint64_t>(!hn::AllFalse(wide_words, enters));
                entered = {entered.quads | (box.quad & static_cast<uint32_t>(any)),
                           hn::IfThenElse(enters, entered.pieces | hn::Set(wide_words, box.piece), entered.pieces)};
                waiting |= box.node & any;
            }
        }
        return entered;
    }

private:
    /// With a bit for what it holds.
    struct Box {
        /// A flat side is not padded, so that a ray that leaves a wall is seen to be past it.
        static Box of(const Bounds& box) {
            const auto reach = [&](int axis) {
                const float size = box.size()[axis];
                return size > 0 ? size / 2 + 4 * rounding_error * (abs(box.center()[axis]) + size) : 0;
            };
            return {box.center(), {reach(0), reach(1), reach(2)}};
        }

        Vec3 center;
        Vec3 reach;
        uint32_t quad = 0;
        uint32_t piece = 0;
        uint64_t node = 0;
    };

    Box* list;
    int* starts;
};

/// `sets` holds, for each vector of rays, a bit for each quad.
template <Query Wanted>
[[gnu::flatten]] void test_quads(const Hierarchy& hierarchy, const uint32_t* sets, int count, Lanes<Ray> rays,
                                 Lanes<Hit> hits) {
    const Normals normals(hierarchy);
    for (int first = 0; first < count; first += wide_lanes) {
        const Lane lane = Lane::at(first);
        const Sights sights = Sights::of(rays, lane);
        WideHit best = WideHit::load(hits, lane);
        auto found = hn::FirstN(wide_words, 0);
        for (uint32_t waiting = *sets++; waiting != 0; waiting &= waiting - 1) {
            const int number = std::countr_zero(waiting);
            WideQuad quad = WideQuad::spread(hierarchy.quads[number]);
            quad.normal = normals.spread(number, 0);
            quad.neighbour_normal = normals.spread(number, 1);
            found = hn::Or(found, improve<Wanted>(best, sights.hit(quad)));
        }
        best.store(hits, lane);
        move_to_main_tree(hits, lane, found);
    }
}

}  // namespace

void trace_tiny_tree(const Tree& tree, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    const Scratch::Scope scope(scratch);
    const auto entered = scratch.lanes<Word>(count);
    auto* const quads = scratch.array<uint32_t>(count / wide_lanes);
    const Boxes boxes(tree, scratch);
    for (int first = 0; first < count; first += wide_lanes) {
        const auto some = boxes.entered_by(Sights::of(rays, Lane::at(first)), floats_at(hits, Lane::at(first), 0));
        quads[first / wide_lanes] = some.quads;
        hn::Store(some.pieces, wide_words, entered.data + first);
    }
    (query == Query::any ? test_quads<Query::any> : test_quads<Query::nearest>)(tree.hierarchy, quads, count, rays,
                                                                                hits);
    const auto marks = scratch.lanes<Word>(count);
    for (uint32_t piece = tree.triangles; piece < tree.primitives; ++piece) {
        const Scratch::Scope piece_scope(scratch);
        for_each(count, [=, bit = 1U << (piece - tree.triangles)](Lane i) {
            marks.set(i, hits[i].t > 0 ? entered[i] & bit : 0);
        });
        const LaneList lanes = marked_lanes(scratch, count, marks);
        if (lanes.empty() || tree.member_of(piece).is_hidden) continue;
        // Running over all lanes costs less than moving a fifth of them.
        if (5 * std::ssize(lanes) > count) {
            intersect_piece(tree, nullptr, {.primitive = piece}, scratch, query, count, rays, hits);
            continue;
        }
        const auto some_hits = gathered(scratch, lanes, hits);
        intersect_piece(tree, nullptr, {.primitive = piece}, scratch, query, static_cast<int>(lanes.size()),
                        gathered(scratch, lanes, rays), some_hits);
        scatter_lanes(lanes, some_hits, hits);
    }
}

}  // namespace lucida
