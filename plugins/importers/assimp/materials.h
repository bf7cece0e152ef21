/// From Assimp's materials to the scene's.
#pragma once

#include "textures.h"

namespace lucida {

struct Look {
    NodePtr material{};
    std::optional<Value> emission{};
    /// Vertex colours are saved times this.
    Color tint = 1;
};

/// `has_colors` says that the mesh's vertices give the base colour.
Look look_of(const aiMaterial& material, bool has_colors, Textures& textures, Model& model);

}  // namespace lucida
