/// A model's cameras and lights.
#pragma once

#include <lucida/importer.h>

#include <assimp/scene.h>

namespace lucida {

/// Angles as Assimp gives them for FBX: the whole width of the view, and of a cone.
struct Fixtures {
    std::vector<std::pair<const aiNode*, aiCamera>> cameras{};
    std::vector<std::pair<const aiNode*, aiLight>> lights{};
};

/// Where each node stands in the scene.
using Poses = std::map<const aiNode*, Matrix>;

Fixtures fixtures_by_name(const aiScene& scene);

/// Reads from a glTF file's own JSON what Assimp 5.2 loses or misreads: cameras, lights that several nodes share, and
/// the strength of emission, which goes into the scene's materials.
Fixtures mend_gltf(const std::filesystem::path& file, const aiScene& scene);

/// Stands for a part of the model's surface, to measure the light by.
struct Patch {
    Vec3 position;
    float area = 0;
};

/// The model's bounds must be complete.
void add_fixtures(const Fixtures& fixtures, const Poses& poses, std::span<const Patch> patches, Model& model);

inline Vec3 converted(const aiVector3D& v) { return {v.x, v.y, v.z}; }
inline Color converted(const aiColor3D& c) { return {c.r, c.g, c.b}; }

}  // namespace lucida
