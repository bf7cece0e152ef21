/// Everything in a scene that gives light, as numbered emitters.
#pragma once

#include "light/light_tree.h"
#include "scene/object_table.h"
#include "trace/world.h"

namespace lucida {

enum class EmitterKind : uint32_t { triangle, piece, point, directional, environment };

/// A light that stands alone, or one primitive of a shape that has a light. It is gathered as a row.
struct Emitter {
    /// A triangle's, in the world unless its instance moves.
    Vec3 corner{};
    Vec3 edge1{};
    Vec3 edge2{};
    Vec2 uv{};
    Vec2 uv_edge1{};
    Vec2 uv_edge2{};
    float front = 1;  ///< -1 if it shines against the cross product of its edges.
    EmitterKind kind = EmitterKind::point;
    ObjectId light = ObjectId::none;
    uint32_t instance = 0;
    uint32_t primitive = no_index;
};

class LightSet {
public:
    LightSet() = default;
    /// Also numbers the instances' emitters. `lights` are those outside any shape.
    LightSet(World& world, const ObjectTable& table, std::span<const Made* const> lights);

    /// The number of a primitive of a shape that has a light.
    static uint32_t emitter_of(const World& world, uint32_t instance, uint32_t primitive);

    /// A weight of zero would lose the light of a lamp that no ray can hit.
    static float weight_of(const ObjectTable& table, ObjectId light) { return max(table.weight(light), 1e-6F); }

    /// Those on surfaces, then points: these are in the tree. Then the distant ones that are not black.
    std::vector<Emitter> emitters;
    /// For each emitter in the tree. On a surface, `strength` is radiance times the area, or a quarter of it if
    /// the surface is curved, and times the light's sampling weight.
    std::vector<LightBounds> bounds;
    LightTree tree;
    /// The probability of choosing the tree, then each distant emitter; they sum to one.
    std::vector<float> shares;
    uint32_t environment = no_index;

    bool has_triangles = false;
    bool has_pieces = false;
    bool has_moving_triangles = false;
    bool has_free_lights = false;  ///< Outside any shape.
    bool has_textures = false;

    float share_of(uint32_t emitter) const { return shares[emitter < bounds.size() ? 0 : emitter - bounds.size() + 1]; }

private:
    void add_part(const Instance& instance, uint32_t instance_index, std::size_t member, float radiance);
};

}  // namespace lucida
