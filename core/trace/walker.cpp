/// Interleaved traversal. Rays wait in lists by what they need next, and each list is advanced by one step in a
/// loop without branches that depend on a ray, so that little is mispredicted and cache misses overlap.

#include "trace/shuffle.h"
#include "trace/slots.h"
#include "trace/traversal.h"

#include <algorithm>
#include <bit>

namespace lucida {
namespace {

using V = FanFloats;

constexpr int in_flight = 160;
constexpr int most_rays_at_once = 1024;
/// A tree up to this size stays in the caches, and is not worth prefetching.
constexpr std::size_t cached_bytes = 1U << 20U;
constexpr Link leave_instance = make_link(LinkKind::mark, 1);

HWY_INLINE V all(float x) { return hn::Set(fan_floats, x); }
HWY_INLINE V row_at(const void* start, std::ptrdiff_t offset) {
    return hn::Load(fan_floats, reinterpret_cast<const float*>(static_cast<const std::byte*>(start) + offset));
}

template <Query Wanted, bool Instanced>
class Walker {
public:
    Walker(const World& through, Scratch& memory, int ray_count, Lanes<Ray> ray_lanes)
        : world(through),
          scratch(memory),
          count(ray_count),
          rays(ray_lanes),
          start(Instanced ? world.top : world.main_tree().hierarchy),
          stack_size(padded((Instanced ? world.instanced_stack_depth : start.stack_depth) + 2 * fan) | block_size),
          slots(scratch.array<Slot>(count)),
          links(scratch.array<Link>(static_cast<std::size_t>(count) * stack_size) + fan),
          entries(Wanted == Query::nearest ? scratch.array<float>(static_cast<std::size_t>(count) * stack_size) + fan
                                           : nullptr),
          at_node(scratch, count),
          at_leaf(scratch, count),
          elsewhere(scratch, count),
          moved(scratch, count) {}

    void run(Lanes<Hit> hits) {
        const LaneList waiting = prepare(hits);
        for (std::size_t next = 0;;) {
            for (; at_node.size + at_leaf.size < in_flight && next < waiting.size(); ++next) admit(waiting[next]);
            const int busy = at_node.size + at_leaf.size;
            if (busy + elsewhere.size == 0) break;
            // Plugins are called for many rays at once.
            if (elsewhere.size > busy / 2) visit_items();
            visit_nodes();
            visit_leaves();
        }
        load_rows(count, words_of(*slots), slot_words, hits);
    }

private:
    LaneList prepare(Lanes<Hit> hits) {
        Word* const first = reinterpret_cast<Word*>(slots);
        const auto aims = scratch.lanes<Aim>(count);
        for_each(count, [aims, from = rays](Lane i) { aims.set(i, Aim::of(from[i].origin, from[i].direction)); });
        store_rows(count, hits, first, slot_words);
        store_rows(count, aims, first + offsetof(Slot, aim) / sizeof(Word), slot_words);
        if (!Instanced && start.has_items)
            store_rows(count, rays, first + offsetof(Slot, ray) / sizeof(Word), slot_words);
        return marked_lanes(scratch, count, hits);
    }

    HWY_INLINE void admit(int ray) {
        // A finished ray's stack is still in the cache.
        const Word bottom = bottoms[ray] = reused < finished ? bottoms[done[reused++]] : stacks++ * stack_size;
        links[bottom] = no_link;
        if constexpr (Wanted == Query::nearest) hn::StoreU(all(0), fan_floats, entries + bottom + 1 - fan);
        slots[ray].top = bottom + 1;
        slots[ray].instance = 0;
        slots[ray].buffer = start.buffer->data();
        at_node.slots[at_node.size] = ray;
        at_node.links[at_node.size++] = start.root;
    }

    void sort_moved() {
        for (int first = 0; first < moved.size; first += wide_lanes) {
            const WideWords some_slots = hn::Load(wide_words, moved.slots + first);
            const WideWords next =
                hn::IfThenElse(lanes_below(first, moved.size), hn::Load(wide_words, moved.links + first),
                               hn::Set(wide_words, no_link));
            const WideWords kinds = next & hn::Set(wide_words, 3);
            const auto is = [&](LinkKind kind) { return kinds == hn::Set(wide_words, static_cast<Word>(kind)); };
            at_node.add(some_slots, next, is(LinkKind::node));
            at_leaf.add(some_slots, next, is(LinkKind::leaf));
            const auto ends = hn::And(next == hn::Set(wide_words, no_link), lanes_below(first, moved.size));
            append(wide_words, some_slots, ends, done + finished);
            finished += count_of(wide_words, ends);
            if (Instanced || start.has_items) {
                elsewhere.add(some_slots, next,
                              hn::Or(is(LinkKind::item), next == hn::Set(wide_words, leave_instance)));
            }
        }
        moved.size = 0;
    }

    /// Runs `step(slot, buffer, link, i)` for each ray on a list.
    template <class Step>
    HWY_INLINE void each(const List& list, const Step& step) {
        const std::byte* const main_buffer = start.buffer->data();
        Slot* const all_slots = slots;
        const Word* const which = list.slots;
        Link* const places = list.links;
        for (std::ptrdiff_t i = 0, end = list.size; i < end; ++i) {
            Slot& slot = all_slots[which[i]];
            step(slot, Instanced ? slot.buffer : main_buffer, places[i], i);
        }
    }

    /// A step leaves, in place of each link, where on the stacks the next one lies. Reading it in the same loop
    /// would wait for the store.
    HWY_INLINE void move_on(List& list) {
        if (Instanced || start.buffer->size() > cached_bytes) {
            each(list, [stack = links](Slot& /*slot*/, const std::byte* buffer, Link& link, auto /*i*/) LUCIDA_LAMBDA {
                link = stack[link];
                const std::byte* const wanted = buffer + std::size_t{link & ~3U} * 16;
                for (std::size_t line = 0; line < sizeof(BvhLeaf); line += 64) __builtin_prefetch(wanted + line);
            });
        } else {
            each(list, [stack = links](Slot& /*slot*/, const std::byte* /*buffer*/, Link& link, auto /*i*/) {
                link = stack[link];
            });
        }
        std::swap(list, moved);
        sort_moved();
    }

    [[gnu::noinline]] void visit_nodes() {
        Link* const stack = links;
        [[maybe_unused]] float* const distances = entries;
        each(at_node, [=](Slot& slot, const std::byte* buffer, Link& link, std::ptrdiff_t /*i*/) LUCIDA_LAMBDA {
            const auto& node = follow<BvhNode>(buffer, link);
            const Aim& aim = slot.aim;
            const auto* const offsets = reinterpret_cast<const uint8_t*>(&aim.near_planes);
            V near = all(0);
            V far = all(slot.hit.t);
            for (int axis = 0; axis < 3; ++axis) {
                const V inverse = all(aim.inverse[axis]);
                const V shift = all(aim.shift[axis]);
                const std::ptrdiff_t offset = offsets[axis];
                near = hn::Max(near, hn::MulAdd(row_at(node.planes[axis], offset), inverse, shift));
                far = hn::Min(far, hn::MulAdd(row_at(node.planes[axis] + 1, -offset), inverse, shift));
            }
            far = far * all(box_slack);
            auto children = hn::Load(fan_words, node.children);
            if constexpr (Wanted == Query::nearest) {
                const auto order = node.far_to_near(offsets[3]);
                near = hn::TableLookupLanes(near, hn::IndicesFromVec(fan_floats, order));
                far = hn::TableLookupLanes(far, hn::IndicesFromVec(fan_floats, order));
                children = hn::TableLookupLanes(children, hn::IndicesFromVec(fan_words, order));
            }
            const auto enters = near <= far;
            const std::size_t top = slot.top;
            if constexpr (Wanted == Query::nearest) append(fan_floats, near, enters, distances + top);
            append(fan_words, children, hn::RebindMask(fan_words, enters), stack + top);
            link = slot.top = static_cast<uint32_t>(top + hn::CountTrue(fan_floats, enters) - 1);
        });
        move_on(at_node);
    }

    [[gnu::noinline]] void visit_leaves() {
        each(at_leaf,
             [found = leaf_distances](Slot& slot, const std::byte* buffer, Link& link, std::ptrdiff_t i) LUCIDA_LAMBDA {
                 const auto& leaf = follow<BvhLeaf>(buffer, link);
                 const Aim& aim = slot.aim;
                 const auto* const axes = reinterpret_cast<const uint8_t*>(&aim.axes);
                 V x[3];
                 V y[3];
                 V corners[3][3];
                 V corner[3];
                 for (int c = 2; c >= 0; --c) {
                     for (int k = 0; k < 3; ++k) {
                         corners[c][k] = row_at(leaf.corners[c], axes[k]);
                         corner[k] = corners[c][k] - all(aim.origin[k]);
                     }
                     x[c] = hn::MulAdd(corner[2], all(aim.shear.x), corner[0]);
                     y[c] = hn::MulAdd(corner[2], all(aim.shear.y), corner[1]);
                 }
                 V normal[3];
                 plane_normal(corners, normal);
                 const V direction[3] = {all(aim.direction.x), all(aim.direction.y), all(aim.direction.z)};
                 const V distance = dot(corner, normal) / dot(direction, normal);
                 const auto ahead = hn::And(covers_origin(x, y), distance > all(0));
                 hn::Store(hn::IfThenElse(ahead, distance, all(infinity)), fan_floats, found + i * fan);
             });
        if (!start.hidden.empty()) drop_hidden();
        [[maybe_unused]] Link* const stack = links;
        [[maybe_unused]] float* const distances = entries;
        each(at_leaf, [=, found = leaf_distances](Slot& slot, const std::byte* buffer, Link& link, std::ptrdiff_t i)
                          LUCIDA_LAMBDA {
                              const V distance = hn::Load(fan_floats, found + i * fan);
                              if constexpr (Wanted == Query::any) {
                                  // Place zero is the bottom of the first stack.
                                  link = --slot.top & ~note_any(slot, follow<BvhLeaf>(buffer, link), distance);
                              } else {
                                  note_nearest(slot, follow<BvhLeaf>(buffer, link), distance);
                                  link = pop_nearer(slot, stack, distances);
                              }
                          });
        move_on(at_leaf);
    }

    void drop_hidden() {
        each(at_leaf, [this](Slot& /*slot*/, const std::byte* buffer, Link& link, std::ptrdiff_t i) {
            float* const found = leaf_distances + i * fan;
            for (uint32_t hit = bits_of_mask(hn::Load(fan_floats, found) < all(infinity)); hit != 0; hit &= hit - 1) {
                const int lane = std::countr_zero(hit);
                if (start.hides(follow<BvhLeaf>(buffer, link).ids[lane])) found[lane] = infinity;
            }
        });
    }

    /// `a` where `mask` is all ones, `b` where it is zero; a compiler would turn `?:` into a branch.
    template <class Bits>
    static HWY_INLINE Bits blend(Bits mask, Bits a, Bits b) {
        return b ^ ((a ^ b) & mask);
    }

    /// All ones if the ray is blocked.
    static HWY_INLINE uint32_t note_any(Slot& slot, const BvhLeaf& leaf, V distances) {
        const uint32_t lanes = bits_of_mask(distances < all(slot.hit.t));
        const uint32_t found = 0U - static_cast<uint32_t>(lanes != 0);
        slot.hit.primitive = leaf.ids[std::countr_zero(lanes | 1U << (fan - 1))] | ~found;
        slot.hit.t = float_from_bits(bits_of(slot.hit.t) & ~found);
        slot.hit.instance = slot.instance;
        return found;
    }

    static HWY_INLINE void note_nearest(Slot& slot, const BvhLeaf& leaf, V distances) {
        const V least = hn::MinOfLanes(fan_floats, distances);
        const Hit hit{hn::GetLane(least), leaf.ids[std::countr_zero(bits_of_mask(distances == least))], slot.instance};
        // Positive floats sort as their bits do.
        const auto rank = [](const Hit& h, uint32_t tie) { return uint64_t{bits_of(h.t)} << 32U | tie; };
        const bool elsewhere = Instanced && hit.instance != slot.hit.instance;
        const uint32_t better =
            0U - static_cast<uint32_t>(rank(hit, elsewhere ? hit.instance : hit.primitive) <
                                       rank(slot.hit, elsewhere ? slot.hit.instance : slot.hit.primitive));
        slot.hit.t = min(hit.t, slot.hit.t);
        slot.hit.primitive = blend(better, hit.primitive, slot.hit.primitive);
        slot.hit.instance = blend(better, hit.instance, slot.hit.instance);
    }

    /// Drops the topmost links that begin beyond the hit, and says where the next lies.
    static HWY_INLINE uint32_t pop_nearer(Slot& slot, Link* stack, float* distances) {
        const std::ptrdiff_t first = std::ptrdiff_t{slot.top} - fan;
        const V entry = hn::LoadU(fan_floats, distances + first);
        const auto stays = entry <= all(slot.hit.t * box_slack);
        append(fan_words, hn::LoadU(fan_words, stack + first), hn::RebindMask(fan_words, stays), stack + first);
        append(fan_floats, entry, stays, distances + first);
        return slot.top = static_cast<uint32_t>(first + count_of(fan_floats, stays) - 1);
    }

    static HWY_INLINE Link pop(Slot& slot, Link* stack, float* distances) {
        if constexpr (Wanted == Query::nearest) return stack[pop_nearer(slot, stack, distances)];
        return blend(0U - static_cast<uint32_t>(slot.hit.found()), no_link, stack[--slot.top]);
    }

    Link change_space(int ray_index, Link link) {
        Slot& slot = slots[ray_index];
        const Ray ray = rays[ray_index];
        slot.ray = {ray.origin, 0, ray.direction};
        slot.instance = link == leave_instance ? 0 : number_of(link);
        const Instance& instance = world.instances[slot.instance];
        const Hierarchy& next = link == leave_instance ? start : instance.geometry->tree->hierarchy;
        if (link != leave_instance) slot.ray = Unmap(instance.pose(ray.time))(slot.ray);
        slot.aim = Aim::of(slot.ray.origin, slot.ray.direction);
        slot.buffer = next.buffer->data();
        // An instance scaled to nothing is passed over.
        if (link != leave_instance && !is_finite(slot.ray.origin + slot.ray.direction)) return leave_instance;
        if (link == leave_instance) return pop(slot, links, entries);
        if constexpr (Wanted == Query::nearest) entries[slot.top] = 0;
        links[slot.top++] = leave_instance;
        return next.root;
    }

    const Tree& tree_of(const Slot& slot) const {
        return Instanced ? *world.instances[slot.instance].geometry->tree : main_tree;
    }

    [[gnu::noinline]] void visit_items() {
        const Scratch::Scope scope(scratch);
        auto* const pieces = scratch.array<const Tree::Piece*>(elsewhere.size);
        auto* const keys = scratch.array<uint32_t>(elsewhere.size);
        std::swap(elsewhere, moved);
        for (int i = 0, end = moved.size; i < end; ++i) {
            const Slot& slot = slots[moved.slots[i]];
            if (Instanced && (slot.instance == 0 || moved.links[i] == leave_instance)) {
                moved.links[i] = change_space(static_cast<int>(moved.slots[i]), moved.links[i]);
                keys[i] = 0;
            } else {
                pieces[i] = tree_of(slot).pieces + (number_of(moved.links[i]) - tree_of(slot).triangles);
                keys[i] = pieces[i]->group;
            }
        }
        for (const LaneList group : partition(scratch, moved.size, keys)) intersect_pieces(group, pieces);
        sort_moved();
    }

    void intersect_pieces(LaneList group, const Tree::Piece* const* pieces) {
        const int size = static_cast<int>(group.size());
        Slot* const all_slots = slots;
        const Word* const which = moved.slots;
        Link* const places = moved.links;
        const auto member = [&](int k) -> const Tree::Member& {
            return tree_of(all_slots[which[group[k]]]).member_of(number_of(places[group[k]]));
        };
        const Primitive& primitive = *member(0).primitive;
        auto* const ray_rows = scratch.array<const Word*>(size);
        auto* const rows = scratch.array<const Word*>(size);
        bool mapped = false;
        for (int k = 0; k < size; ++k) {
            Slot& slot = all_slots[which[group[k]]];
            const Tree::Piece& piece = *pieces[group[k]];
            slot.ray.t_min = 0;
            slot.ray.t_max = just_beyond(slot.hit.t);
            mapped |= piece.is_mapped;
            ray_rows[k] = words_of(slot.ray);
            rows[k] = piece.row;
            __builtin_prefetch(piece.row);
        }
        const auto segments = scratch.lanes<Segment>(size);
        const auto found = scratch.lanes<Intersection>(size);
        const Columns parameters = scratch.columns(size, primitive.row_words);
        gather_rows(size, ray_rows, segments);
        gather_rows(size, rows, parameters);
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
            Slot& slot = all_slots[which[group[k]]];
            const Hit hit{found[k].t, number_of(places[group[k]]), slot.instance, found[k].part};
            if (!precedes(hit, slot.hit) || (!start.hidden.empty() && member(k).is_hidden)) continue;
            slot.hit = hit;
            if constexpr (Wanted == Query::any) slot.hit.t = 0;
        }
        for (const int i : group) places[i] = pop(all_slots[which[i]], links, entries);
    }

    const World& world;
    const Tree& main_tree = world.main_tree();
    Scratch& scratch;
    int count;
    Lanes<Ray> rays;
    const Hierarchy& start;
    int stack_size;  ///< An odd number of cache lines, so that the stacks spread over the cache's sets.
    Slot* slots;
    Link* links;
    float* entries;  ///< Beside each link, the distance at which the ray enters its box.
    float* leaf_distances = scratch.array<float>(static_cast<std::size_t>(count) * fan);
    Word* bottoms = scratch.array<Word>(count);  ///< Where each ray's stack begins.
    Word* done = scratch.array<Word>(count);     ///< The `finished` rays, of which `reused` have given up their stacks.
    int finished = 0;
    int reused = 0;
    int stacks = 0;
    List at_node;
    List at_leaf;
    List elsewhere;
    List moved;
};

template <bool Instanced>
void walk(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits) {
    for (int first = 0; first < count; first += most_rays_at_once) {
        const Scratch::Scope scope(scratch);
        const int size = min(count - first, most_rays_at_once);
        if (query == Query::any) {
            Walker<Query::any, Instanced>(world, scratch, size, rays.from(first)).run(hits.from(first));
        } else {
            Walker<Query::nearest, Instanced>(world, scratch, size, rays.from(first)).run(hits.from(first));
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
