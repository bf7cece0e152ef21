/// Interleaved traversal. Rays wait in lists by what they need next, and each list is advanced by one step in a
/// loop without branches that depend on a ray, so that little is mispredicted and cache misses overlap.

#include "trace/quad_test.h"
#include "trace/shuffle.h"
#include "trace/slots.h"
#include "trace/traversal.h"

#include <algorithm>

namespace lucida {
namespace {

constexpr int in_flight = 256;
constexpr int most_rays_at_once = 1024;
/// A tree with up to this many nodes stays in the caches, and is not worth prefetching.
constexpr std::size_t cached_nodes = 2048;
constexpr Link leave_instance = make_link(LinkKind::mark, 1);

/// The tree that a ray is in.
struct Place {
    const BvhNode* nodes = nullptr;
    const Quad* quads = nullptr;
    uint32_t instance = 0;
};

template <Query Wanted, bool Instanced>
class Walker {
public:
    Walker(const World& through, Scratch& memory, int ray_count, Lanes<Ray> ray_lanes, Lanes<Hit> hit_lanes)
        : world(through), scratch(memory), count(ray_count), rays(ray_lanes), hits(hit_lanes) {}

    void run() {
        prepare();
        for (int next = 0;;) {
            for (; at_node.size + at_quad.size < in_flight && next < count; next += wide_lanes) admit(next);
            const int busy = at_node.size + at_quad.size;
            if (busy + elsewhere.size == 0) break;
            // Plugins and quads wait for enough rays to fill their vectors.
            if (elsewhere.size > busy / 2) visit_items();
            visit_nodes();
            if (at_quad.size > at_node.size / 2) visit_quads();
        }
    }

private:
    static constexpr bool sorted = Wanted == Query::nearest;

    void prepare() {
        const Scratch::Scope scope(scratch);
        const auto lanes = scratch.lanes<Aim>(count);
        for_each(count, [lanes, from = rays, best = hits](Lane i) {
            lanes.set(i, Aim::of({from[i].origin, 0, from[i].direction, best[i].t}));
        });
        store_rows(count, lanes, reinterpret_cast<Word*>(aims), words_in<Aim>);
        if constexpr (Instanced) std::fill_n(places, padded(count), home);
    }

    /// A finished ray's stack is still in the cache, and goes to the next.
    HWY_INLINE void admit(int first) {
        for (; spare_stacks < wide_lanes; ++stacks) {
            const Word bottom = spare_bottoms[spare_stacks++] = stacks * stack_size + fan;
            links[bottom] = no_link;
            if constexpr (sorted) hn::StoreU(hn::Zero(fan_floats), fan_floats, entries + bottom + 1 - fan);
        }
        const WideWords tops = hn::LoadU(wide_words, spare_bottoms + (spare_stacks -= wide_lanes));
        if constexpr (!sorted) hn::Store(tops, wide_words, bottoms + first);
        const auto finished = hn::Load(wide_words, &hits.word(Lane::at(first), 0)) == hn::Zero(wide_words);
        const auto wanted = hn::AndNot(finished, lanes_below(first, count));
        at_node.add(lane_numbers(first), hn::Set(wide_words, root_link), tops, wanted);
        give_back(tops, hn::Not(wanted));
    }

    HWY_INLINE void give_back(WideWords some_bottoms, hn::Mask<decltype(wide_words)> chosen) {
        append(wide_words, some_bottoms, chosen, spare_bottoms + spare_stacks);
        spare_stacks += count_of(wide_words, chosen);
    }

    HWY_INLINE const Place& place_of(Word ray) const { return Instanced ? places[ray] : home; }

    /// A link's number times the size of what it names, with one shift.
    template <LinkKind Kind, class T>
    static HWY_INLINE const T& follow(const T* list, Link link) {
        constexpr std::size_t scale = sizeof(T) / 4;
        return *reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(list) + link * scale -
                                           static_cast<Link>(Kind) * scale);
    }

    /// Sends each of the `moved` rays to the list that the top of its stack calls for. A step does not read that link
    /// itself, since it would wait for its own store.
    [[gnu::noinline]] void move_on() {
        const List from = moved;
        const Link* const stack = links;
#pragma GCC unroll 4
        for (std::ptrdiff_t i = 0; i < from.size; ++i) from.links[i] = stack[from.tops[i]];
        const int old_nodes = at_node.size;
        const int old_quads = at_quad.size;
        List nodes = at_node;
        List quads = at_quad;
        for (int first = 0; first < from.size; first += wide_lanes) {
            const auto used = lanes_below(first, from.size);
            const WideWords some_rays = hn::Load(wide_words, from.rays + first);
            const WideWords tops = hn::Load(wide_words, from.tops + first);
            const WideWords below = tops - hn::Set(wide_words, 1);
            const WideWords next =
                hn::IfThenElse(used, hn::Load(wide_words, from.links + first), hn::Set(wide_words, no_link));
            const WideWords kinds = next & hn::Set(wide_words, 3);
            const auto is = [&](LinkKind kind) { return kinds == hn::Set(wide_words, static_cast<Word>(kind)); };
            nodes.add(some_rays, next, below, is(LinkKind::node));
            quads.add(some_rays, next, below, is(LinkKind::quad));
            give_back(tops, hn::And(next == hn::Set(wide_words, no_link), used));
            if (has_items)
                elsewhere.add(some_rays, next, below,
                              hn::Or(is(LinkKind::item), next == hn::Set(wide_words, leave_instance)));
        }
        at_node.size = nodes.size;
        at_quad.size = quads.size;
        moved.size = 0;
        if (!prefetches) return;
        const Place main = home;
        for (std::ptrdiff_t i = old_quads; i < quads.size; ++i)
            __builtin_prefetch(
                &follow<LinkKind::quad>((Instanced ? places[quads.rays[i]] : main).quads, quads.links[i]));
#pragma GCC unroll 2
        for (std::ptrdiff_t i = old_nodes; i < nodes.size; ++i) {
            const auto* const node = reinterpret_cast<const std::byte*>(
                &follow<LinkKind::node>((Instanced ? places[nodes.rays[i]] : main).nodes, nodes.links[i]));
            for (std::size_t line = 0; line < sizeof(BvhNode); line += 64) __builtin_prefetch(node + line);
        }
    }

    [[gnu::noinline]] void visit_nodes() {
        std::swap(at_node, moved);
        const List list = moved;
        Link* const above = links + 1;
        [[maybe_unused]] float* const distances = sorted ? entries + 1 : nullptr;
        const Aim* const all_aims = aims;
        const BvhNode* const main = home.nodes;
        for (std::ptrdiff_t i = 0; i < list.size; ++i) {
            const Aim& aim = all_aims[list.rays[i]];
            const BvhNode& node = follow<LinkKind::node>(Instanced ? places[list.rays[i]].nodes : main, list.links[i]);
            auto [near, far] = aim.stretches(node);
            auto children = hn::Load(fan_words, node.children);
            if constexpr (sorted) {
                const auto order = node.far_to_near(aim.octant());
                near = hn::TableLookupLanes(near, hn::IndicesFromVec(fan_floats, order));
                far = hn::TableLookupLanes(far, hn::IndicesFromVec(fan_floats, order));
                children = hn::TableLookupLanes(children, hn::IndicesFromVec(fan_words, order));
            }
            const auto enters = near <= far;
            const std::size_t top = list.tops[i];
            if constexpr (sorted) append(fan_floats, near, enters, distances + top);
            append(fan_words, children, hn::RebindMask(fan_words, enters), above + top);
            list.tops[i] = static_cast<Word>(top + hn::CountTrue(fan_floats, enters));
        }
        move_on();
    }

    /// A vector of rays at a time, each against its own quad.
    [[gnu::noinline]] void visit_quads() {
        std::swap(at_quad, moved);
        const List list = moved;
        hn::StoreU(hn::Set(wide_words, list.rays[0]), wide_words, list.rays + list.size);
        hn::StoreU(hn::Set(wide_words, list.links[0]), wide_words, list.links + list.size);
        const Scratch::Scope scope(scratch);
        Word* const lucky = scratch.array<Word>(list.size);
        Word* const ids = scratch.array<Word>(list.size);
        auto* const distances = scratch.array<float>(list.size);
        int found = 0;
        for (int first = 0; first < list.size; first += wide_lanes) {
            const auto segment = [all = aims, which = list.rays + first](int lane)
                                     LUCIDA_LAMBDA { return words_of(all[which[lane]].ray); };
            const auto quad = [&, main = home.quads](int lane) LUCIDA_LAMBDA {
                const Quad* const quads = Instanced ? places[(list.rays + first)[lane]].quads : main;
                return words_of(follow<LinkKind::quad>(quads, (list.links + first)[lane]));
            };
            const auto [direction, t_max] = WidePoint::load(segment, 4);
            const auto [t, id] = Sights(WidePoint::load(segment, 0).at, direction).hit(WideQuad::load(quad));
            const auto near_enough = hn::RebindMask(wide_words, t <= hn::BitCast(wide_floats, t_max));
            const auto hit = hn::And(near_enough, lanes_below(first, list.size));
            append(wide_words, lane_numbers(first), hit, lucky + found);
            hn::Store(id, wide_words, ids + first);
            hn::Store(t, wide_floats, distances + first);
            found += count_of(wide_words, hit);
        }
        for (const Word i : std::span(lucky, found)) {
            if (!start.hides(ids[i])) take(i, {distances[i], ids[i], place_of(list.rays[i]).instance});
        }
        move_on();
    }

    /// Offers a hit to one of the `moved` rays.
    HWY_INLINE void take(Word i, const Hit& hit) {
        const Word ray = moved.rays[i];
        const Lane lane = Lane::at(static_cast<int>(ray));
        if (hit.t >= aims[ray].ray.t_max && !precedes(hit, hits[lane])) return;
        if constexpr (sorted) {
            hits.set(lane, hit);
            aims[ray].ray.t_max = hit.t;
            moved.tops[i] = drop_beyond(hit.t, moved.tops[i]);
        } else {
            hits.set(lane, {0, hit.primitive, hit.instance});
            moved.tops[i] = bottoms[ray];
        }
    }

    /// Drops the topmost links that begin beyond a hit, and gives the new top.
    HWY_INLINE Word drop_beyond(float t, Word top) const {
        const Word first = top + 1 - fan;
        const FanFloats entry = hn::LoadU(fan_floats, entries + first);
        const auto stays = entry <= hn::Set(fan_floats, t * box_slack);
        append(fan_words, hn::LoadU(fan_words, links + first), hn::RebindMask(fan_words, stays), links + first);
        append(fan_floats, entry, stays, entries + first);
        return first + count_of(fan_floats, stays) - 1;
    }

    void change_space(int i) {
        const Word index = moved.rays[i];
        const Ray ray = rays[static_cast<int>(index)];
        Segment segment{ray.origin, 0, ray.direction, aims[index].ray.t_max};
        places[index] = home;
        if (moved.links[i] != leave_instance) {
            const Instance& instance = world.instances[number_of(moved.links[i])];
            const Hierarchy& inside = instance.geometry->tree->hierarchy;
            segment = Unmap(instance.pose(ray.time))(segment);
            // An instance scaled to nothing is passed over.
            if (!is_finite(segment.origin + segment.direction)) return;
            places[index] = {inside.nodes, inside.quads, number_of(moved.links[i])};
            for (const Link link : {leave_instance, root_link}) {
                links[++moved.tops[i]] = link;
                if constexpr (sorted) entries[moved.tops[i]] = 0;
            }
        }
        aims[index] = Aim::of(segment);
    }

    const Tree& tree_of(Word ray) const {
        return Instanced ? *world.instances[places[ray].instance].geometry->tree : main_tree;
    }

    [[gnu::noinline]] void visit_items() {
        const Scratch::Scope scope(scratch);
        std::swap(elsewhere, moved);
        const List list = moved;
        auto* const keys = scratch.array<uint32_t>(list.size);
        auto* const ray_rows = scratch.array<const Word*>(list.size);
        auto* const rows = scratch.array<const Word*>(list.size);
        const Aim* const all_aims = aims;
        const Tree::Piece* pieces = main_tree.pieces;
        uint32_t triangles = main_tree.triangles;
        bool mapped = false;
        for (int i = 0; i < list.size; ++i) {
            if constexpr (Instanced) {
                if (places[list.rays[i]].instance == 0 || list.links[i] == leave_instance) {
                    change_space(i);
                    keys[i] = 0;
                    continue;
                }
                pieces = tree_of(list.rays[i]).pieces;
                triangles = tree_of(list.rays[i]).triangles;
            }
            const Tree::Piece piece = pieces[number_of(list.links[i]) - triangles];
            keys[i] = piece.group;
            mapped |= piece.is_mapped;
            rows[i] = piece.row;
            ray_rows[i] = words_of(all_aims[list.rays[i]].ray);
        }
        for (const LaneList group : partition(scratch, list.size, keys)) {
            intersect_pieces(group, picked(scratch, group, list.size, ray_rows),
                             picked(scratch, group, list.size, rows), mapped);
        }
        move_on();
    }

    void intersect_pieces(LaneList group, const Word** ray_rows, const Word** rows, bool mapped) {
        const int size = static_cast<int>(group.size());
        const List list = moved;
        const auto member = [&](int k) -> const Tree::Member& {
            return tree_of(list.rays[group[k]]).member_of(number_of(list.links[group[k]]));
        };
        const Primitive& primitive = *member(0).primitive;
        const auto segments = scratch.lanes<Segment>(size);
        const auto found = scratch.lanes<Intersection>(size);
        const Columns parameters = scratch.columns(size, primitive.row_words);
        gather_rows(size, ray_rows, segments);
        gather_rows(size, rows, parameters);
        for_each(size, [ends = segments[&Segment::t_max]](Lane i) { ends.set(i, just_beyond(ends[i])); });
        if (mapped) {
            const auto maps = scratch.lanes<Unmap>(size);
            for (int k = 0; k < size; ++k) rows[k] = words_of(member(k).to_local);
            gather_rows(size, rows, maps);
            for_each(size, [=](Lane i) { segments.set(i, maps[i](segments[i])); });
        }
        primitive.intersect({size, segments, found, parameters});

        // Few rays find a hit, so only those are looked at again.
        const auto hit_here = scratch.lanes<Flag>(size);
        for_each(size, [=](Lane i) { hit_here.set(i, found[i].t <= segments[i].t_max); });
        for (const int k : marked_lanes(scratch, size, hit_here)) {
            const int i = group[k];
            if (start.hidden.empty() || !member(k).is_hidden)
                take(i, {found[k].t, number_of(list.links[i]), place_of(list.rays[i]).instance, found[k].part});
        }
    }

    const World& world;
    Scratch& scratch;
    int count;
    Lanes<Ray> rays;
    Lanes<Hit> hits;
    const Tree& main_tree = world.main_tree();
    const Hierarchy& start = Instanced ? world.top : main_tree.hierarchy;
    Place home{start.nodes, start.quads};
    bool has_items = Instanced || start.has_items;
    bool prefetches = Instanced || start.node_count > cached_nodes;
    Aim* aims = scratch.array<Aim>(count);
    Place* places = scratch.array<Place>(Instanced ? count : 0);
    /// An odd number of cache lines, so that the stacks spread over the cache's sets.
    int stack_size = padded((Instanced ? world.instanced_stack_depth : start.stack_depth) + 2 * fan) | block_size;
    Link* links = scratch.array<Link>(static_cast<std::size_t>(padded(count)) * stack_size);
    /// Beside each link, the distance at which the ray enters its box.
    float* entries = scratch.array<float>(sorted ? static_cast<std::size_t>(padded(count)) * stack_size : 0);
    Word* bottoms = scratch.array<Word>(count);  ///< Where each ray's stack begins.
    Word* spare_bottoms = scratch.array<Word>(count);
    int spare_stacks = 0;
    int stacks = 0;
    List at_node{scratch, count};
    List at_quad{scratch, count};
    List elsewhere{scratch, count};
    List moved{scratch, count};
};

template <bool Instanced>
void walk(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    for (int first = 0; first < count; first += most_rays_at_once) {
        const Scratch::Scope scope(scratch);
        const int size = min(count - first, most_rays_at_once);
        if (query == Query::any) {
            Walker<Query::any, Instanced>(world, scratch, size, rays.from(first), hits.from(first)).run();
        } else {
            Walker<Query::nearest, Instanced>(world, scratch, size, rays.from(first), hits.from(first)).run();
        }
    }
}

}  // namespace

void walk_main_tree(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    walk<false>(world, scratch, query, count, rays, hits);
}

void walk_instances(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    walk<true>(world, scratch, query, count, rays, hits);
}

}  // namespace lucida
