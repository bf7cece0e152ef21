/// The arguments that name a scene, and loading it.
#pragma once

#include "command.h"

#include <lucida/scene/resolve.h>
#include <lucida/scene/scene.h>

namespace lucida::cli {

struct SceneArguments {
    std::filesystem::path file;
    Definitions definitions;

    void declare(Arguments& arguments);
    ResolvedScene resolve() const;
    /// Takes a model file too.
    std::shared_ptr<const Scene> load(Registry& registry, SceneBuilder& builder) const;
};

void warn_about(const Scene& scene);

}  // namespace lucida::cli
