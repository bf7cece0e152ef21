/// Turns a model file (glTF, GLB, OBJ, FBX, PLY or STL) into a scene.
#pragma once

#include <lucida/plugin/registry.h>
#include <lucida/scene/node.h>

namespace lucida {

/// In lower case, without the dot.
inline constexpr std::array<std::string_view, 6> model_extensions{"gltf", "glb", "obj", "fbx", "ply", "stl"};
/// Goes by the name alone.
bool is_model(const std::filesystem::path& file);

enum class Staging {
    complete,  ///< Adds a framing camera and a studio light where the model has none.
    as_is      ///< For adding to a scene that has its own.
};

/// The objects of a scene that is to be saved as `scene_file`, which is not written. Meshes and images go into the
/// folder `<its stem>_assets` beside it, under names that depend on their content, so no other file is ever replaced.
/// Ids are unique within the result, and what was left out is in its warnings. Throws SceneError.
ResolvedScene import_model(Registry& registry, const std::filesystem::path& model,
                           const std::filesystem::path& scene_file, Staging staging = Staging::complete);

/// A new folder that only this user can read. It is removed with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return folder; }

private:
    std::filesystem::path folder;
};

}  // namespace lucida
