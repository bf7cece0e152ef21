#include "trace/beam.h"
#include "trace/traversal.h"

#include <bit>

namespace lucida {
namespace {

using V = WideFloats;

/// What all rays need to know of a leaf.
struct Triangles {
    HWY_INLINE explicit Triangles(const BvhLeaf& source) : leaf(&source) {
        FanFloats corners[3][3];
        FanFloats planes[3];
        for (int k = 0; k < 9; ++k) corners[k / 3][k % 3] = hn::Load(fan_floats, source.corners[k / 3][k % 3]);
        plane_normal(corners, planes);
        for (int axis = 0; axis < 3; ++axis) {
            hn::Store(planes[axis], fan_floats, normals[axis]);
            const auto next = [&](int corner) { return hn::LoadU(fan_floats, &source.corners[corner][axis][1]); };
            fanned &= bits_of_mask(hn::And(corners[0][axis] == next(0), corners[2][axis] == next(1)));
        }
    }

    alignas(64) float normals[3][fan];
    const BvhLeaf* leaf;
    uint32_t fanned = (1U << (fan - 1)) - 1;  ///< A bit for each triangle abc that is followed by acd, as in a quad.
};

/// A tiny tree's leaves and items as one list. Testing all their boxes at once is quicker than waiting for each in
/// turn.
struct Twigs {
    struct Twig {
        const BvhNode* node;
        int child;
        const Triangles* triangles;  ///< Null for an item.
    };

    [[gnu::noinline]] void add(const std::byte* buffer, Link link, Triangles* leaves) {
        const auto& node = follow<BvhNode>(buffer, link);
        for (int child = 0; child < fan; ++child) {
            const Link below = node.children[child];
            if (kind_of(below) == LinkKind::node) add(buffer, below, leaves);
            if (kind_of(below) == LinkKind::item) list[count++] = {&node, child, nullptr};
            if (kind_of(below) != LinkKind::leaf) continue;
            list[count] = {&node, child, new (leaves + count) Triangles(follow<BvhLeaf>(buffer, below))};
            ++count;
        }
    }

    Twig list[tiny_tree]{};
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
        : tree(through),
          rays(block_rays),
          hits(block_hits),
          lane{0, first_lane},
          segments(scratch.lanes<Segment>(block_size)),
          found(scratch.lanes<Intersection>(block_size)) {
        V size[3];
        for (int axis = 0; axis < 3; ++axis) {
            origin[axis] = column(rays, axis);
            direction[axis] = column(rays, 4 + axis);
            size[axis] = hn::Abs(direction[axis]);
            inverse[axis] = all(1) / hn::CopySign(hn::Max(size[axis], all(1e-20F)), direction[axis]);
            shift[axis] = hn::Neg(origin[axis] * inverse[axis]);
        }
        // The shear of the single-ray test as two rows of a matrix, since each lane has its own main axis.
        const auto z_leads = hn::And(size[2] >= size[0], size[2] >= size[1]);
        const auto y_leads = hn::AndNot(z_leads, size[1] >= size[0]);
        const decltype(z_leads) leads[3] = {hn::Not(hn::Or(z_leads, y_leads)), y_leads, z_leads};
        for (int axis = 0; axis < 3; ++axis) {
            const int next = (axis + 1) % 3;
            const int last = (axis + 2) % 3;
            shear_x[axis] = hn::IfThenElse(leads[axis], hn::Neg(direction[next] * inverse[axis]),
                                           hn::IfThenElseZero(leads[last], all(1)));
            shear_y[axis] = hn::IfThenElse(leads[axis], hn::Neg(direction[last] * inverse[axis]),
                                           hn::IfThenElseZero(leads[next], all(1)));
        }
        t = column(hits, 0);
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
        const std::byte* const buffer = tree.hierarchy.buffer->data();
        const Beam beam(origin, inverse, inside);
        Waiting* top = push_children(follow<BvhNode>(buffer, tree.hierarchy.root), beam, octant, stack);
        while (top != stack) {
            const Link link = (--top)->link;
            if (hn::AllFalse(wide_floats, hn::Load(wide_floats, top->entry) < t * all(box_slack))) continue;
            if (kind_of(link) == LinkKind::node) {
                top = push_children(follow<BvhNode>(buffer, link), beam, octant, top);
            } else if (kind_of(link) == LinkKind::leaf) {
                intersect(Triangles(follow<BvhLeaf>(buffer, link)));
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
            const auto& [node, child, triangles] = twigs.list[std::countr_zero(entered)];
            triangles != nullptr ? intersect(*triangles) : intersect(number_of(node->children[child]), scratch);
        }
        store_hits();
    }

private:
    static V all(float x) { return hn::Set(wide_floats, x); }
    V column(Columns columns, int word) const {
        return hn::BitCast(wide_floats, hn::Load(wide_words, &columns.word(lane, word)));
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

    HWY_INLINE void intersect(const Triangles& triangles) {
        const BvhLeaf& leaf = *triangles.leaf;
        const auto& normals = triangles.normals;
        V x[3];
        V y[3];
        V apex[3];
        const auto project = [&](int i, int c, V(&corner)[3]) LUCIDA_LAMBDA {
            for (int axis = 0; axis < 3; ++axis) corner[axis] = all(leaf.corners[c][axis][i]) - origin[axis];
            x[c] = dot(corner, shear_x);
            y[c] = dot(corner, shear_y);
        };
        const auto test = [&](int i) LUCIDA_LAMBDA {
            V corner[3];
            project(i, 2, corner);
            if (tree.hierarchy.hides(leaf.ids[i])) return;
            const V normal[3] = {all(normals[0][i]), all(normals[1][i]), all(normals[2][i])};
            const V distance = dot(apex, normal) / dot(direction, normal);
            consider(hn::And(covers_origin(x, y), distance > all(0)), distance, leaf.ids[i]);
        };
        for (int i = 0; i < fan && leaf.ids[i] != BvhLeaf::unused; ++i) {
            project(i, 1, apex);
            project(i, 0, apex);
            test(i);
            if ((triangles.fanned >> i & 1U) == 0) continue;
            x[1] = x[2];
            y[1] = y[2];
            test(++i);
        }
    }

    void intersect(uint32_t piece, Scratch& scratch) {
        const Tree::Member& member = tree.member_of(piece);
        if (member.is_hidden) return;
        const Scratch::Scope scope(scratch);
        const Batch<Segment, Intersection> batch{wide_lanes, segments, found,
                                                 scratch.columns(block_size, member.row_words)};
        const Affine& map = member.to_local.inverse;
        for (int axis = 0; axis < 3; ++axis) {
            const V row[3] = {all(map.x[axis]), all(map.y[axis]), all(map.z[axis])};
            const V offset[3] = {origin[0] - all(map.origin.x), origin[1] - all(map.origin.y),
                                 origin[2] - all(map.origin.z)};
            put(member.is_mapped ? dot(row, offset) : origin[axis], segments, axis);
            put(member.is_mapped ? dot(row, direction) : direction[axis], segments, 4 + axis);
        }
        put(all(0), segments, 3);
        put(t * all(just_beyond(1)), segments, 7);
        const Word* const row = member.row(piece);
        for (int word = 0; word < member.row_words; ++word)
            put(all(float_from_bits(row[word])), batch.parameters, word);
        member.primitive->intersect(batch);

        const V distance = hn::BitCast(wide_floats, hn::Load(wide_words, &found.word({}, 0)));
        Word* const part = &hits.word(lane, 3);
        hn::Store(hn::IfThenElse(consider(distance > all(0), distance, piece), hn::Load(wide_words, &found.word({}, 1)),
                                 hn::Load(wide_words, part)),
                  wide_words, part);
    }

    /// Takes the candidates that precede the hits so far, and says which those are.
    HWY_INLINE auto consider(hn::Mask<decltype(wide_floats)> candidates, V distance, uint32_t number) {
        const WideWords id = hn::Set(wide_words, number);
        auto nearer = distance < t;
        if constexpr (Wanted == Query::nearest) {
            nearer = hn::Or(nearer, hn::And(distance == t, hn::RebindMask(wide_floats, id < primitive)));
        }
        const auto hit = hn::And(candidates, nearer);
        t = hn::IfThenElse(hit, Wanted == Query::any ? all(0) : distance, t);
        primitive = hn::IfThenElse(hn::RebindMask(wide_words, hit), id, primitive);
        found_here = hn::Or(found_here, hn::RebindMask(wide_words, hit));
        return hn::RebindMask(wide_words, hit);
    }

    V origin[3];
    V direction[3];
    V inverse[3];
    V shift[3];
    V shear_x[3];
    V shear_y[3];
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
    Twigs twigs;
    if (tree.primitives <= tiny_tree)
        twigs.add(tree.hierarchy.buffer->data(), tree.hierarchy.root, scratch.array<Triangles>(tiny_tree));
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
