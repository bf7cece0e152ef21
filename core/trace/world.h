/// All that rays can hit: instances of trees, with the materials and lights of their members.
#pragma once

#include <lucida/render/path_types.h>

#include "trace/motion.h"
#include "trace/tree.h"

namespace lucida {

/// What a hit needs to know of a tree's member; it is gathered as a row.
struct Finish {
    ObjectId material = ObjectId::none;
    ObjectId light = ObjectId::none;
    ObjectId interior = ObjectId::none;
    ObjectId exterior = ObjectId::none;
    float side = 1;     ///< -1 where normals are flipped.
    float winding = 1;  ///< -1 where a mirroring transform has reversed the corners.
    Flag smooth = false;
    Flag has_uvs = false;
};

struct Part {
    Finish finish{};
    const Vertex* vertices = nullptr;  ///< Never null, so that any lane may be gathered.
    uint32_t first_emitter = 0;        ///< Counted within the Geometry.
    int object = -1;                   ///< In the scene's list; unused in an instance.
    bool blocks_light = true;          ///< Whether no shadow ray gets through, of either kind.
};

struct Geometry {
    std::shared_ptr<const Tree> tree{};
    std::vector<Part> parts{};  ///< One for each member, and a last for misses.
    uint32_t emitters = 0;

    const Part& part_of(uint32_t primitive) const { return parts[tree->records[primitive].member]; }
};

struct Instance {
    const Geometry* geometry = nullptr;
    Affine to_world{};  ///< Where it starts, if it moves.
    std::shared_ptr<const Motion> motion{};
    uint32_t first_emitter = 0;
    int object = -1;

    Affine pose(float time) const { return motion ? motion->at(time) : to_world; }
    Bounds sweep(const Bounds& box) const { return motion ? motion->sweep(box) : to_world.bounds(box); }
};

struct World {
    std::vector<std::unique_ptr<Geometry>> geometries;
    /// The first holds all shapes that stand still, unmoved; `top` is over the others.
    std::vector<Instance> instances;
    Hierarchy top;
    std::vector<Hit> endless;  ///< Each names a piece that every ray is tested against.
    int instanced_stack_depth = 0;
    bool has_pieces = false;
    bool has_triangles = false;

    /// Derives the rest from the instances.
    void complete();

    const Tree& main_tree() const { return *instances.front().geometry->tree; }
    const Part& part_of(uint32_t instance, uint32_t primitive) const {
        return instances[instance].geometry->part_of(primitive);
    }
    int object_of(uint32_t instance, uint32_t primitive) const {
        return instance == 0 ? part_of(0, primitive).object : instances[instance].object;
    }
};

enum class Query {
    nearest,
    any,  ///< Leaves `Hit::t` without meaning.
};

/// Finds each ray's hit; at equal distances, the lower instance and then the lower primitive.
void trace(const World& world, Scratch& scratch, Query query, bool coherent, int count, Lanes<Ray> rays,
           Lanes<Hit> hits);

void find_surfaces(const World& world, Scratch& scratch, int count, Lanes<Ray> rays, Lanes<Hit> hits,
                   Lanes<Surface> out);

}  // namespace lucida
