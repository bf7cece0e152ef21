/// The emitters by their power, for choosing where a light path starts.
#pragma once

#include <lucida/render/light_paths.h>

#include "light/light_tree.h"

#include <mutex>

namespace lucida {

struct SceneData;

class PowerTable {
public:
    /// The scene's own, filled on first use.
    static const PowerTable& of(const SceneData& scene);

    /// The field must have power.
    LightPick choose(double random) const;

    LightField field;
    bool has_unphysical_lights = false;
    bool has_distant_lights = false;

private:
    void fill(const SceneData& scene);

    std::once_flag filled;
    std::vector<double> running_power;
};

}  // namespace lucida
