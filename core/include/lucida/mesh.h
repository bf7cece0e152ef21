/// Triangle meshes, as a shape plugin hands them to core.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/vector.h>

#include <array>
#include <string>
#include <vector>

namespace lucida {

struct Vertex {
    Vec3 position{};
    Vec3 normal{};  ///< Zero where the source gives none.
    Vec2 uv{};
};

/// Seen from the front, the corners run counter-clockwise.
using Triangle = std::array<uint32_t, 3>;

/// Values for the `mesh_attribute` texture, under a name such as "vertex_color" or "face_heat".
struct MeshAttribute {
    std::string name{};
    bool per_face = false;
    std::vector<Color> values{};
};

struct Mesh {
    std::vector<Vertex> vertices{};
    std::vector<Triangle> triangles{};
    std::vector<MeshAttribute> attributes{};
    /// Without them, a point's uv is its weights of the second and third corner.
    bool has_uvs = false;
    /// Shade with each triangle's own normal.
    bool flat = false;
};

/// Makes a mesh fit to render: refuses indices out of range and positions that are not finite (std::runtime_error),
/// drops triangles without area, and leaves every normal of a smooth mesh a unit vector, angle-weighted where it was
/// missing. The shape adapter calls it.
void finish(Mesh& mesh);

}  // namespace lucida
