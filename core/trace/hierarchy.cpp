#include "trace/layout.h"

#if LUCIDA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace lucida {
namespace {

/// Above this, spatial splits cost more time and memory than most renders win back.
constexpr uint32_t most_triangles_to_split = 3'000'000;

/// Embree's tree, before it is laid out. One allocation holds a Draft and its children or ids.
struct Draft {
    struct Child {
        Bounds box;
        const Draft* draft = nullptr;
    };

    uint32_t count = 0;
    Child* children = nullptr;  ///< Null for a leaf.
    uint32_t* ids = nullptr;

    template <class Entry>
    static Draft* make(RTCThreadLocalAllocator allocator, std::size_t count, Entry* Draft::* list) {
        auto* const draft = new (rtcThreadLocalAlloc(allocator, sizeof(Draft) + count * sizeof(Entry), 8)) Draft;
        draft->count = static_cast<uint32_t>(count);
        draft->*list = reinterpret_cast<Entry*>(draft + 1);
        return draft;
    }
};

template <class Box>
Bounds from_embree(const Box& b) {
    return {{b.lower_x, b.lower_y, b.lower_z}, {b.upper_x, b.upper_y, b.upper_z}};
}

template <class Box>
void to_embree(const Bounds& b, Box& out) {
    out.lower_x = b.low.x, out.lower_y = b.low.y, out.lower_z = b.low.z;
    out.upper_x = b.high.x, out.upper_y = b.high.y, out.upper_z = b.high.z;
}

/// Grows part of a shape's box by what rounding may do to the whole.
Bounds padded_box(const Bounds& part, const Bounds& whole) {
    const Vec3 pad = (max(abs(whole.low), abs(whole.high)) + splat(max_component(whole.size()))) * (6 * rounding_error);
    return {part.low - pad, part.high + pad};
}

Bounds box_of(const Corners& c) { return {min(c[0], min(c[1], c[2])), max(c[0], max(c[1], c[2]))}; }

Bounds padded_box(const BuildInput& input, uint32_t id) {
    const Bounds box = id < input.triangles ? box_of(input.corners(id)) : input.item_bounds(id);
    return padded_box(box, box);
}

std::array<Bounds, 2> split_triangle(const Corners& corners, int axis, float position) {
    std::array<Bounds, 2> sides;
    for (int i = 0; i < 3; ++i) {
        const Vec3 a = corners[i];
        const Vec3 b = corners[(i + 1) % 3];
        if (a[axis] <= position) sides[0].add(a);
        if (a[axis] >= position) sides[1].add(a);
        if ((a[axis] < position) != (b[axis] < position)) {
            for (Bounds& side : sides) side.add(lerp(a, b, (position - a[axis]) / (b[axis] - a[axis])));
        }
    }
    for (Bounds& side : sides) side = padded_box(side, box_of(corners));
    return sides;
}

void split(const RTCBuildPrimitive* primitive, unsigned axis, float position, RTCBounds* left, RTCBounds* right,
           void* user) {
    const auto& input = *static_cast<const BuildInput*>(user);
    const Bounds box = from_embree(*primitive);
    std::array<Bounds, 2> sides{box, box};
    // Embree sorts the halves by their centres, and aborts if rounding puts all of them on one side.
    const float pad = box.low[static_cast<int>(axis)] - padded_box(box, box).low[static_cast<int>(axis)];
    if (primitive->primID < input.triangles && box.size()[static_cast<int>(axis)] > 64 * pad) {
        sides = split_triangle(input.corners(primitive->primID), static_cast<int>(axis), position);
    }
    constexpr std::array<float Vec3::*, 3> axes{&Vec3::x, &Vec3::y, &Vec3::z};
    sides[0].high.*axes[axis] = min(sides[0].high[static_cast<int>(axis)], position);
    sides[1].low.*axes[axis] = max(sides[1].low[static_cast<int>(axis)], position);
    for (Bounds& side : sides) {
        side.low = min(max(side.low, box.low), box.high);
        side.high = max(min(side.high, box.high), side.low);
    }
    to_embree(sides[0], *left);
    to_embree(sides[1], *right);
}

RTCDevice device() {
    static RTCDevice const shared = rtcNewDevice(nullptr);
    return shared;
}

const Draft* make_draft(const BuildInput& input, RTCBVH owner, Bounds& bounds) {
    const bool splits = !input.hurry && input.triangles > 0 && input.triangles <= most_triangles_to_split;
    const std::size_t capacity = std::size_t{input.count} * (splits ? 2 : 1);
    const Buffer memory(capacity * sizeof(RTCBuildPrimitive));
    auto* const list = reinterpret_cast<RTCBuildPrimitive*>(memory.data());
    tbb::parallel_for(0U, input.count, [&](uint32_t id) {
        to_embree(padded_box(input, id), list[id]);
        list[id].primID = id;
    });
    auto* const end = std::remove_if(list, list + input.count, [](const auto& p) { return !from_embree(p).finite(); });
    if (end == list) return nullptr;
    std::for_each(list, end, [&](const auto& p) { bounds.add(from_embree(p)); });

    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = splits ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxBranchingFactor = arguments.sahBlockSize = arguments.maxLeafSize = fan;
    arguments.maxDepth = 48;
    arguments.intersectionCost = 1.5F;
    arguments.bvh = owner;
    arguments.primitives = list;
    arguments.primitiveCount = end - list;
    arguments.primitiveArrayCapacity = capacity;
    arguments.userPtr = const_cast<BuildInput*>(&input);
    arguments.splitPrimitive = splits ? split : nullptr;
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned count, void*) -> void* {
        return Draft::make(allocator, count, &Draft::children);
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i)
            static_cast<Draft*>(node)->children[i].draft = static_cast<Draft*>(children[i]);
    };
    arguments.setNodeBounds = [](void* node, const RTCBounds** boxes, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i) static_cast<Draft*>(node)->children[i].box = from_embree(*boxes[i]);
    };
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* members, std::size_t count,
                              void*) -> void* {
        Draft* const leaf = Draft::make(allocator, count, &Draft::ids);
        std::transform(members, members + count, leaf->ids, [](const auto& p) { return p.primID; });
        std::sort(leaf->ids, leaf->ids + count);
        leaf->count = static_cast<uint32_t>(std::unique(leaf->ids, leaf->ids + count) - leaf->ids);
        return leaf;
    };
    const void* const root = rtcBuildBVH(&arguments);
    if (root == nullptr) throw std::runtime_error("there is not enough memory to build the scene's tree");
    return static_cast<const Draft*>(root);
}

/// Numbers the nodes and leaves depth first, then writes them in parallel.
class Layout {
public:
    explicit Layout(const BuildInput& source) : input(source) {}

    void write(const Draft& root, Hierarchy& out) {
        out.stack_depth = add_node(root, out.bounds).depth;
        out.root = make_link(LinkKind::node, 0);
        out.first_leaf = nodes.size() * sizeof(BvhNode);
        out.has_items = has_items;
        out.buffer = Buffer(out.first_leaf + leaves.size() * sizeof(BvhLeaf));
        auto* const first_node = reinterpret_cast<BvhNode*>(out.buffer.data());
        auto* const first_leaf = reinterpret_cast<BvhLeaf*>(out.buffer.data() + out.first_leaf);
        tbb::parallel_for(std::size_t{0}, nodes.size(), [&](std::size_t i) { fill(first_node[i], nodes[i]); });
        tbb::parallel_for(std::size_t{0}, leaves.size(), [&](std::size_t i) { fill(first_leaf[i], leaves[i]); });
    }

private:
    struct Child {
        Bounds box;
        Link link = no_link;
        int depth = 0;
    };
    using Children = std::array<Child, fan>;
    using Ids = std::span<const uint32_t>;

    Child add_leaf(Ids triangles, const Bounds& box) {
        leaves.push_back(triangles);
        return {box, make_link(LinkKind::leaf, (leaves.size() - 1) * (sizeof(BvhLeaf) / 64))};
    }

    Child add_item(uint32_t id, const Bounds& within) {
        has_items = true;
        const Bounds box = padded_box(input, id);
        return {{max(box.low, within.low), min(box.high, within.high)}, make_link(LinkKind::item, id)};
    }

    Child add(const Draft& draft, const Bounds& box) {
        if (draft.children != nullptr) return add_node(draft, box);
        if (draft.ids[draft.count - 1] < input.triangles) return add_leaf({draft.ids, draft.count}, box);
        return draft.count == 1 ? add_item(draft.ids[0], box) : add_node(draft, box);
    }

    /// A leaf with items becomes a node, so that each item has a box of its own.
    Child add_node(const Draft& draft, const Bounds& box) {
        const std::size_t index = nodes.size();
        nodes.emplace_back();
        Children children;
        int count = 0;
        if (draft.children != nullptr) {
            for (const auto& child : std::span(draft.children, draft.count))
                children[count++] = add(*child.draft, child.box);
        } else {
            const Ids ids(draft.ids, draft.count);
            const std::size_t triangles = std::ranges::lower_bound(ids, input.triangles) - ids.begin();
            if (triangles > 0) children[count++] = add_leaf(ids.first(triangles), box);
            for (const uint32_t id : ids.subspan(triangles)) children[count++] = add_item(id, box);
        }
        nodes[index] = children;
        return {box, make_link(LinkKind::node, index * (sizeof(BvhNode) / 64)),
                count + std::ranges::max(children, {}, &Child::depth).depth};
    }

    void fill(BvhNode& node, const Children& children) const {
        const Link leaf_start = make_link(LinkKind::node, nodes.size() * (sizeof(BvhNode) / 64));
        for (int i = 0; i < fan; ++i) {
            const auto& [box, link, depth] = children[i];
            node.children[i] = link + (kind_of(link) == LinkKind::leaf ? leaf_start : 0);
            for (int axis = 0; axis < 3; ++axis) {
                node.planes[axis][0][i] = box.low[axis];
                node.planes[axis][1][i] = box.high[axis];
            }
        }
        for (int octant = 0; octant < 8; ++octant) {
            const Vec3 direction = Bounds::around({}, 1).corner(7 - octant);
            std::array<std::pair<float, uint32_t>, fan> ranked;
            for (int i = 0; i < fan; ++i) {
                ranked[i] = {children[i].link == no_link ? -infinity : -dot(children[i].box.center(), direction), i};
            }
            std::ranges::sort(ranked);
            for (int i = 0; i < fan; ++i) node.order[octant] |= ranked[i].second << (4 * i);
        }
    }

    void fill(BvhLeaf& leaf, Ids ids) const {
        leaf.count = static_cast<int>(ids.size());
        for (int i = 0; i < fan; ++i) {
            const Corners c = i < leaf.count ? input.corners(ids[i]) : Corners{splat(NAN), splat(NAN), splat(NAN)};
            const auto edge = [&](int to, int axis) { return double{c[to][axis % 3]} - c[0][axis % 3]; };
            std::array<double, 3> n{};
            for (int a = 0; a < 3; ++a) n[a] = edge(1, a + 1) * edge(2, a + 2) - edge(1, a + 2) * edge(2, a + 1);
            const double scale = 1 / (std::abs(n[0]) + std::abs(n[1]) + std::abs(n[2]));
            for (int axis = 0; axis < 3; ++axis) {
                leaf.normals[axis][i] = static_cast<float>(n[axis] * scale);
                for (int corner = 0; corner < 3; ++corner) leaf.corners[corner][axis][i] = c[corner][axis];
            }
            leaf.ids[i] = i < leaf.count ? ids[i] : ~0U;
        }
    }

    const BuildInput& input;
    std::vector<Children> nodes;
    std::vector<Ids> leaves;
    bool has_items = false;
};

}  // namespace

Hierarchy build_hierarchy(const BuildInput& input) {
    Hierarchy hierarchy;
    if (input.count == 0) return hierarchy;
    const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> owner(rtcNewBVH(device()), rtcReleaseBVH);
    if (const Draft* root = make_draft(input, owner.get(), hierarchy.bounds)) Layout(input).write(*root, hierarchy);
    return hierarchy;
}

void Hierarchy::hide_triangles(const std::function<bool(uint32_t)>& hidden) {
    auto* const leaves = reinterpret_cast<BvhLeaf*>(buffer.data() + first_leaf);
    tbb::parallel_for(std::size_t{0}, (buffer.size() - first_leaf) / sizeof(BvhLeaf), [&](std::size_t index) {
        BvhLeaf& leaf = leaves[index];
        for (int i = 0; i < leaf.count; ++i) {
            if (hidden(leaf.ids[i])) leaf.normals[0][i] = NAN;
        }
    });
}

}  // namespace lucida
