/// Picks one of many lights by an estimate of what each would give a point (Conty Estevez and Kulla 2018,
/// "Importance Sampling of Many Lights with Adaptive Tree Splitting").
#pragma once

#include <lucida/render/path_types.h>

#include "trace/memory.h"

#include <array>

namespace lucida {

/// Where some lights are, where they face and how strong they are.
struct LightBounds {
    Bounds box{};
    Vec3 axis{0, 0, 1};
    float spread = 0;    ///< The largest angle between the axis and a normal.
    float strength = 0;  ///< The greatest intensity.
};

struct LightPick {
    uint32_t emitter = 0;
    float probability = 0;
    float random = 0;  ///< What is left of the number that chose it.
};

class LightTree {
public:
    static constexpr int fan = 4;

    struct Branch {
        Vec3 center{};
        float radius = 0;
        Vec3 axis{0, 0, 1};
        float strength = 0;
        float leeway = 0;  ///< The sine of the spread, and more than 1 past a right angle.
        float per_radius = 0;
        uint32_t node = 0;         ///< Zero for a single light.
        uint32_t last = no_index;  ///< The highest place, in the tree's order, of the lights that it holds.
    };
    struct Node {
        Branch branches[fan];
    };

    LightTree() = default;
    explicit LightTree(std::span<const LightBounds> lights);

    /// Spends each pick's `random` on choosing its emitter, and multiplies its probability by that of the choice.
    void choose(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const;
    /// Multiplies each pick's probability by that with which `choose` takes its emitter.
    void weigh(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const;

    std::vector<Node> nodes;
    std::vector<uint32_t> light_at;  ///< By place in the tree's order.
    std::vector<uint32_t> place_of;

private:
    struct Item {
        LightBounds bounds;
        uint32_t light = 0;
    };

    uint32_t add_node(std::span<Item> items, uint32_t first_place);
    template <bool Choosing>
    void descend(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const;
};

}  // namespace lucida
