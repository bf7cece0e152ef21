/// The inside of a Scene.
#pragma once

#include <lucida/render/wave.h>

#include "light/light_set.h"
#include "light/power_table.h"
#include "scene/assembly.h"

namespace lucida {

struct SceneData : Assembly {
    ResolvedScene source;
    std::shared_ptr<Workshop> workshop;
    /// One for each of the source's objects, null for cameras and integrators, which a Render makes; then what the
    /// scene needs besides.
    std::vector<MadePtr> objects;
    ObjectTable table;
    LightSet lights;
    mutable PowerTable powers;
    SceneFacts facts;
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> assets;
    SceneStatistics statistics;

    /// Whether some surface may let such a shadow ray through.
    bool may_pass(Clear clear) const {
        return has(facts.lobes, Lobe::straight) || (clear == Clear::transmissive && table.has_pass_through);
    }
};

}  // namespace lucida
