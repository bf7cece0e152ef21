#include "light/power_table.h"

#include "scene/scene_data.h"

#include <algorithm>

namespace lucida {

const PowerTable& PowerTable::of(const SceneData& scene) {
    std::call_once(scene.powers.filled, [&] { scene.powers.fill(scene); });
    return scene.powers;
}

void PowerTable::fill(const SceneData& scene) {
    const Bounds& shapes = scene.facts.bounds;
    double mean_silhouette = 0;
    if (!shapes.empty()) {
        const Vec3 margin = splat(0.002F * length(shapes.size()) + 64 * rounding_error * length(shapes.center()));
        field.arena = {shapes.low - margin, shapes.high + margin};
        const Vec3 size = field.arena.size();
        mean_silhouette = dot(size, {size.y, size.z, size.x}) / 2;
    }

    const LightSet& lights = scene.lights;
    double total = 0;
    for (std::size_t number = 0; number < lights.emitters.size(); ++number) {
        const Emitter& emitter = lights.emitters[number];
        const LightExtent& extent = static_cast<const Light&>(*scene.table[emitter.light].object).extent;
        if (!extent.physical) {
            has_unphysical_lights = true;
        } else if (extent.reach == Reach::point) {
            total += extent.strength * 2 * pi * (1 - extent.cos_spread);
        } else if (extent.reach == Reach::surface) {
            const LightBounds& bounds = lights.bounds[number];
            const bool curved = emitter.kind == EmitterKind::piece && bounds.spread > 0;
            total += bounds.strength / LightSet::weight_of(scene.table, emitter.light) * (curved ? 4 * pi : pi);
        } else {
            has_distant_lights = true;
            total += extent.strength * mean_silhouette * (extent.reach == Reach::environment ? 4 * pi : 1);
        }
        running_power.push_back(total);
    }
    field.power = static_cast<float>(total);
}

LightPick PowerTable::choose(double random) const {
    const double target = random * running_power.back();
    const auto found = std::upper_bound(running_power.begin(), running_power.end() - 1, target);
    const double before = found == running_power.begin() ? 0 : found[-1];
    return {static_cast<uint32_t>(found - running_power.begin()),
            static_cast<float>((*found - before) / running_power.back())};
}

}  // namespace lucida
