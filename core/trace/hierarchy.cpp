#include "trace/layout.h"
#include "trace/references.h"

#if LUCIDA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace lucida {
namespace {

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

static_assert(sizeof(Reference) == sizeof(RTCBuildPrimitive) &&
              offsetof(Reference, high) == offsetof(RTCBuildPrimitive, upper_x) &&
              offsetof(Reference, id) == offsetof(RTCBuildPrimitive, primID));

RTCDevice device() {
    static RTCDevice const shared = rtcNewDevice(nullptr);
    return shared;
}

const Draft* make_draft(const BuildInput& input, RTCBVH owner, Bounds& bounds) {
    Buffer memory;
    const std::span<Reference> references = make_references(input, memory, bounds);
    if (references.empty()) return nullptr;

    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = input.hurry ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
    arguments.minLeafSize = input.hurry ? fan : 1;
    arguments.maxBranchingFactor = arguments.sahBlockSize = arguments.maxLeafSize = fan;
    arguments.maxDepth = 48;
    arguments.intersectionCost = 2;
    // Packets pay for each pair of triangles, not for each leaf.
    if (input.count <= tiny_tree) arguments.sahBlockSize = 2;
    arguments.bvh = owner;
    arguments.primitives = reinterpret_cast<RTCBuildPrimitive*>(references.data());
    arguments.primitiveCount = arguments.primitiveArrayCapacity = references.size();
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned count, void*) -> void* {
        return Draft::make(allocator, count, &Draft::children);
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i)
            static_cast<Draft*>(node)->children[i].draft = static_cast<Draft*>(children[i]);
    };
    arguments.setNodeBounds = [](void* node, const RTCBounds** boxes, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i) {
            const RTCBounds& b = *boxes[i];
            static_cast<Draft*>(node)->children[i].box = {{b.lower_x, b.lower_y, b.lower_z},
                                                          {b.upper_x, b.upper_y, b.upper_z}};
        }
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
        const std::size_t node_bytes = nodes.size() * sizeof(BvhNode);
        out.has_items = has_items;
        out.buffer = std::make_shared<Buffer>(node_bytes + leaves.size() * sizeof(BvhLeaf));
        auto* const first_node = reinterpret_cast<BvhNode*>(out.buffer->data());
        auto* const first_leaf = reinterpret_cast<BvhLeaf*>(out.buffer->data() + node_bytes);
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
        const int count = static_cast<int>(ids.size());
        for (int i = 0; i < fan; ++i) {
            const Corners c = i < count ? input.corners(ids[i]) : Corners{splat(NAN), splat(NAN), splat(NAN)};
            for (int axis = 0; axis < 3; ++axis) {
                for (int corner = 0; corner < 3; ++corner) leaf.corners[corner][axis][i] = c[corner][axis];
            }
            leaf.ids[i] = i < count ? ids[i] : BvhLeaf::unused;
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

}  // namespace lucida
