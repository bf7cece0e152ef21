#include "checks.h"

#include <lucida/camera.h>
#include <lucida/primitive.h>
#include <lucida/render/render.h>
#include <lucida/texture.h>

#include "scene/workshop.h"
#include "settings.h"
#include "stage.h"
#include "trial.h"

namespace lucida::checks {
namespace {

void examine(Trial& trial, const Made& made) {
    switch (made.node->kind) {
        case Kind::primitive:
            return examine(trial, made.primitive->as<Primitive>());
        case Kind::material:
            return examine(trial, made.as<Material>());
        case Kind::camera:
            return examine(trial, made.as<Camera>());
        case Kind::light:
            return examine(trial, made.as<Light>());
        case Kind::texture:
        case Kind::volume:
            return examine(trial, made.as<Texture>());
        case Kind::sampler:
            return examine(trial, made.as<Sampler>());
        case Kind::filter:
            return examine(trial, made.as<Filter>());
        default:
            return;
    }
}

void render_on_stage(Trial& trial, SceneBuilder& builder, const NodePtr& object) {
    constexpr int side = 16;
    constexpr int samples = 8;
    const auto scene = staged(builder, object);
    const auto render_once = [&] {
        Render render(scene, {.samples = samples, .size = Size{side, side}});
        render.run();
        return render.statistics();
    };
    if (const RenderStatistics counts = render_once(); counts.non_finite_samples > 0) {
        throw Fault("{} of {} samples of a small scene are infinite or NaN", counts.non_finite_samples, counts.samples);
    }
    if (object->kind != Kind::integrator) return;
    with_threads(1, [&] { trial.time("a small scene", side * side * samples, render_once); });
}

/// These are checked only through images.
bool needs_rendering(Kind kind) { return kind == Kind::integrator || kind == Kind::medium || kind == Kind::phase; }

}  // namespace

Verdict check(Registry& registry, const Node& object) {
    Verdict verdict;
    Workshop workshop(registry);
    SceneBuilder builder(registry);
    for (const Setting& setting : settings_of(registry.get(object.kind, object.type).declaration, object)) {
        const NodePtr node = std::make_shared<Node>(setting.object);
        MadePtr made;
        try {
            made = workshop.make({.nodes = {&node, 1}}).front();
        } catch (const SceneError& refusal) {
            // A plugin may refuse values that do not go together.
            if (!setting.changed.empty()) continue;
            return {.outcomes = {{"construction", refusal.what()}}};
        }
        ++verdict.settings;
        Trial trial(verdict, setting.changed, setting.extreme);
        examine(trial, *made);
        if (setting.changed.empty() || needs_rendering(object.kind)) {
            trial.check("renders", [&] { render_on_stage(trial, builder, node); });
        }
    }
    return verdict;
}

}  // namespace lucida::checks
