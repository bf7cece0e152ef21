#include <lucida/math/functions.h>

#include "light/descent.h"
#include "trace/table.h"

#include <algorithm>

namespace lucida {
namespace {

LightBounds merged(LightBounds a, LightBounds b) {
    if (a.spread < b.spread) std::swap(a, b);
    a.box.add(b.box);
    a.strength += b.strength;
    if (a.spread >= pi || (a.axis == b.axis)) return a;
    const float apart = acos(dot(a.axis, b.axis));
    if (apart + b.spread <= a.spread) return a;
    const float spread = (a.spread + apart + b.spread) / 2;
    const SinCos turn = sincos(spread - a.spread);
    a.axis = normalize(a.axis * turn.cos + Frame::about(a.axis, b.axis).x * turn.sin);
    // Opposite axes leave the turn's direction to rounding; the true angle to b then decides.
    a.spread = min(max(spread, acos(dot(a.axis, b.axis)) + b.spread) + 1e-3F, pi);
    return a;
}

/// Grows with how badly one bound would stand for these lights.
float cost_of(const LightBounds& bounds, float least_size) {
    return bounds.strength * (length_squared(bounds.box.size()) + least_size) * (2 - cos(bounds.spread));
}

/// Sorts the items along their widest axis, and finds the cheapest cut that leaves each side an eighth.
template <class Item>
std::size_t sort_and_cut(std::span<Item> items) {
    Bounds centers;
    for (const Item& item : items) centers.add(item.bounds.box.center());
    const Vec3 size = centers.size();
    const int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::sort(items, {}, [axis](const Item& i) { return std::pair(i.bounds.box.center()[axis], i.light); });

    const std::size_t margin = (items.size() + 7) / 8;
    const float least_size = 1e-4F * length_squared(size);
    std::vector<float> costs(items.size());
    LightBounds side = items.back().bounds;
    for (std::size_t cut = items.size() - 1; cut > 0; --cut) {
        costs[cut] = cost_of(side, least_size);
        side = merged(side, items[cut - 1].bounds);
    }
    side = items.front().bounds;
    for (std::size_t cut = 1; cut < items.size(); ++cut) {
        costs[cut] += cost_of(side, least_size);
        side = merged(side, items[cut].bounds);
    }
    const auto allowed = std::span(costs).subspan(margin, items.size() - 2 * margin + 1);
    return margin + (std::ranges::min_element(allowed) - allowed.begin());
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : place_of(lights.size()) {
    std::vector<Item> items;
    for (const LightBounds& bounds : lights) items.push_back({bounds, static_cast<uint32_t>(items.size())});
    if (items.size() > 1) add_node(items, 0);
    for (const Item& item : items) {
        place_of[item.light] = static_cast<uint32_t>(light_at.size());
        light_at.push_back(item.light);
    }
}

uint32_t LightTree::add_node(std::span<Item> items, uint32_t first_place) {
    std::vector<std::span<Item>> parts{items};
    while (parts.size() < std::min<std::size_t>(fan, items.size())) {
        const auto largest = std::ranges::max_element(parts, {}, &std::span<Item>::size);
        const std::span<Item> whole = *largest;
        const std::size_t cut = sort_and_cut(whole);
        *largest = whole.subspan(cut);
        parts.insert(largest, whole.first(cut));
    }
    const auto index = static_cast<uint32_t>(nodes.size());
    nodes.emplace_back();
    for (int k = 0; const std::span<Item> part : parts) {
        LightBounds bounds = part[0].bounds;
        for (const Item& item : part.subspan(1)) bounds = merged(bounds, item.bounds);
        const float leeway = bounds.spread < pi / 2 ? sin(bounds.spread) * 1.001F : 2.01F - square(sin(bounds.spread));
        const float radius = length(bounds.box.size()) * 0.5005F + 8 * rounding_error * length(bounds.box.center());
        const uint32_t child = part.size() > 1 ? add_node(part, first_place) : 0;
        first_place += static_cast<uint32_t>(part.size());
        nodes[index].branches[k++] = {bounds.box.center(),     radius, bounds.axis,    bounds.strength, leeway,
                                      1 / max(radius, 1e-12F), child,  first_place - 1};
    }
    return index;
}

template <bool Choosing>
void LightTree::descend(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const {
    const Scratch::Scope scope(scratch);
    const auto descents = scratch.lanes<Descent>(count);
    const auto step = [=](const Node& node, Lane i, Descent descent) LUCIDA_LAMBDA {
        LightPick pick = picks[i];
        step_down<Choosing>(node, receivers[i], pick, descent);
        picks.set(i, pick);
        descents.set(i, descent);
    };
    for_each(count, [step, root = nodes[0]](Lane i) { step(root, i, {}); });
    if (nodes.size() == 1) return;

    const auto here = scratch.lanes<Node>(count);
    const auto next = descents[&Descent::node];
    while (count > 0 && (next[0] != 0 || !all_equal(count, next))) {
        look_up(scratch, count, next, nodes, here);
        for_each(count, [=](Lane i) { step(here[i], i, descents[i]); });
    }
}

void LightTree::choose(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const {
    if (nodes.empty()) return;
    // In parts, so that the gathered nodes stay in the nearest cache.
    constexpr int at_once = 128;
    for (int first = 0; first < count; first += at_once) {
        descend<true>(scratch, min(count - first, at_once), receivers.from(first), picks.from(first));
    }
    const auto emitters = picks[&LightPick::emitter];
    look_up(scratch, count, emitters, light_at, emitters);
}

void LightTree::weigh(Scratch& scratch, int count, Lanes<Receiver> receivers, Lanes<LightPick> picks) const {
    if (nodes.empty()) return;
    const auto emitters = picks[&LightPick::emitter];
    look_up(scratch, count, emitters, place_of, emitters);
    descend<false>(scratch, count, receivers, picks);
    look_up(scratch, count, emitters, light_at, emitters);
}

}  // namespace lucida
