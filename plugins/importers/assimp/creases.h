/// Normals for a model that has none. Assimp's own step takes time that grows faster than the mesh.
#pragma once

#include <lucida/mesh.h>

namespace lucida {

/// Smooths a finished mesh across the faces that meet at each position, but for those that lie more than `degrees`
/// apart. A vertex on such a crease is split, with its attributes, which must all be of vertices.
void smooth_up_to_creases(Mesh& mesh, float degrees);

}  // namespace lucida
