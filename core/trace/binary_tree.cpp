#include "trace/binary_tree.h"

#include "trace/reinsertion.h"

#if LUCIDA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <queue>
#include <stdexcept>

namespace lucida {
namespace {

using Branch = BinaryTree::Branch;

/// The least summed area of the nodes in a branch, when it takes one slot of its parent, up to two, and so on.
using Costs = std::array<float, fan - 1>;

struct Fork : Branch {
    Costs costs{};
    Branch* left = nullptr;
    Branch* right = nullptr;
};

static_assert(sizeof(Reference) == sizeof(RTCBuildPrimitive) &&
              offsetof(Reference, high) == offsetof(RTCBuildPrimitive, upper_x) &&
              offsetof(Reference, link) == offsetof(RTCBuildPrimitive, primID));

RTCDevice device() {
    static RTCDevice const shared = rtcNewDevice(nullptr);
    return shared;
}

template <class T>
Branch* allocate(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(T), alignof(T))) T;
}

const Costs& costs_of(const Branch& branch) {
    static constexpr Costs none{};
    return branch.is_leaf() ? none : static_cast<const Fork&>(branch).costs;
}

/// The cheapest way to share some slots between the halves of a fork: its cost, and the left's share.
std::pair<float, int> best_split(const Fork& fork, int slots) {
    const Costs& left = costs_of(*fork.left);
    const Costs& right = costs_of(*fork.right);
    std::pair best{left[0] + right[slots - 2], 1};
    for (int share = 2; share < slots; ++share) {
        const float cost = left[share - 1] + right[slots - share - 1];
        if (cost < best.first) best = {cost, share};
    }
    return best;
}

void join(Fork& fork, Branch* left, Branch* right) {
    fork.left = left;
    fork.right = right;
    fork.box = left->box;
    fork.box.add(right->box);
    fork.costs[0] = area_of(fork.box) + best_split(fork, fan).first;
    for (int slots = 2; slots < fan; ++slots)
        fork.costs[slots - 1] = min(best_split(fork, slots).first, fork.costs[slots - 2]);
}

/// Rays spend most steps among the largest boxes, so only this many forks are rearranged.
Branch* with_better_top(Branch* root, std::size_t forks) {
    std::vector<Branch*> branches;
    std::vector<Knot> knots;
    std::priority_queue<std::pair<float, int>> closed;
    const auto add = [&](Branch* branch, int parent) {
        const auto index = static_cast<int>(knots.size());
        branches.push_back(branch);
        knots.push_back({branch->box, parent});
        if (!branch->is_leaf()) closed.emplace(area_of(branch->box), index);
        return index;
    };
    for (add(root, Knot::none); forks > 0 && !closed.empty(); --forks) {
        const int index = closed.top().second;
        closed.pop();
        const auto& fork = static_cast<const Fork&>(*branches[index]);
        const std::array halves{add(fork.left, index), add(fork.right, index)};
        knots[index].halves = halves;
    }
    const std::function<Branch*(int)> rejoin = [&](int index) {
        const auto [left, right] = knots[index].halves;
        if (left != Knot::none) join(static_cast<Fork&>(*branches[index]), rejoin(left), rejoin(right));
        return branches[index];
    };
    return rejoin(reinsert_all(knots));
}

void spread(const Fork& fork, int slots, const Branch**& next) {
    const int left = best_split(fork, slots).second;
    for (auto [half, share] : {std::pair{fork.left, left}, {fork.right, slots - left}}) {
        const Costs& costs = costs_of(*half);
        while (share > 1 && costs[share - 1] == costs[share - 2]) --share;
        if (share > 1) {
            spread(static_cast<const Fork&>(*half), share, next);
        } else {
            *next++ = half;
        }
    }
}

}  // namespace

BinaryTree::BinaryTree(std::span<Reference> references, bool hurry) : owner(rtcNewBVH(device()), rtcReleaseBVH) {
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = hurry ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxBranchingFactor = 2;
    arguments.minLeafSize = arguments.maxLeafSize = 1;
    // Embree gives up at this depth, which no scene of finite floats reaches.
    arguments.maxDepth = 1024;
    arguments.bvh = owner.get();
    arguments.primitives = reinterpret_cast<RTCBuildPrimitive*>(references.data());
    arguments.primitiveCount = arguments.primitiveArrayCapacity = references.size();
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned /*count*/, void*) -> void* {
        return allocate<Fork>(allocator);
    };
    arguments.setNodeChildren = [](void* node, void** halves, unsigned /*count*/, void*) {
        join(*static_cast<Fork*>(static_cast<Branch*>(node)), static_cast<Branch*>(halves[0]),
             static_cast<Branch*>(halves[1]));
    };
    arguments.setNodeBounds = [](void*, const RTCBounds**, unsigned, void*) {};
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* member, std::size_t /*count*/,
                              void*) -> void* {
        const auto& reference = *reinterpret_cast<const Reference*>(member);
        return &(*allocate<Branch>(allocator) = {reference.box(), reference.link});
    };
    auto* const built = static_cast<Branch*>(rtcBuildBVH(&arguments));
    if (built == nullptr) throw std::runtime_error("there is not enough memory to build the scene's tree");
    root = with_better_top(built, hurry ? 0 : std::min<std::size_t>(references.size() / 8 + 32, 2048));
}

BinaryTree::Family BinaryTree::children_of(const Branch& branch) {
    Family family{&branch};
    const Branch** next = family.data();
    if (!branch.is_leaf()) spread(static_cast<const Fork&>(branch), fan, next);
    // Shadow rays try the last first, which is to be the quickest to search.
    const auto steps_within = [](const Branch* child) { return costs_of(*child)[0] / (area_of(child->box) + 1e-30F); };
    std::ranges::stable_sort(family.data(), next, std::greater(), steps_within);
    return family;
}

}  // namespace lucida
