/// A scene's shapes and lights as kernels read them. Every pointer is into the GPU's memory.
#pragma once

#include "cuda/objects.h"
#include "trace/compressed_walk.h"

namespace lucida::gpu {

/// A Motion.
struct Pose {
    struct Link {
        Affine before;
        const PoseKey* keys = nullptr;
        int count = 0;
    };

    const Link* links = nullptr;
    int count = 0;
    Affine fixed;

    LUCIDA_KERNEL Affine at(float time) const {
        Affine pose = fixed;
        for (int i = count - 1; i >= 0; --i)
            pose = links[i].before * (pose_at(links[i].keys, links[i].count, time) * pose);
        return pose;
    }
};

struct Attribute {
    const Color* values = nullptr;  ///< Null where the mesh lacks it.
    bool per_face = false;
};

/// A tree's member with its Part.
struct alignas(16) Member {
    Finish finish;
    const Vertex* vertices = nullptr;
    const Attribute* attributes = nullptr;  ///< One for each of the scene's names, or null.
    uint32_t first = 0;
    uint32_t first_emitter = 0;
    uint32_t first_entry = 0;  ///< Zero unless it has pieces that can be hit.
    Flag blocks_light = true;
    Affine to_tree;
    Unmap to_local;

    LUCIDA_KERNEL uint32_t entry_of(uint32_t primitive) const { return first_entry + primitive - first; }
};

struct Shapes {
    TreeView tree;
    const Tree::Record* records = nullptr;
    const Member* members = nullptr;
    uint32_t triangles = 0;
};

struct Placed {
    Shapes shapes;
    Pose pose;
    uint32_t first_emitter = 0;
};

struct Stage {
    Shapes main;
    const Placed* instances = nullptr;
    TreeView top;
    const Hit* endless = nullptr;
    int endless_count = 0;

    LUCIDA_KERNEL Shapes shapes_of(uint32_t instance) const {
        return instance == 0 ? main : instances[instance].shapes;
    }
    LUCIDA_KERNEL const Member& member_of(uint32_t instance, uint32_t primitive) const {
        const Shapes shapes = shapes_of(instance);
        return shapes.members[shapes.records[primitive].member];
    }
    /// From a piece's own space to the world.
    LUCIDA_KERNEL Affine map_of(uint32_t instance, const Member& member, float time) const {
        return instance == 0 ? member.to_tree : instances[instance].pose.at(time) * member.to_tree;
    }
};

/// A LightSet.
struct Lamps {
    const Emitter* emitters = nullptr;
    const LightTree::Node* nodes = nullptr;  ///< Null where there is nothing to choose.
    const uint32_t* light_at = nullptr;
    const uint32_t* place_of = nullptr;
    const float* shares = nullptr;
    uint32_t near = 0;  ///< How many are in the tree.
    uint32_t count = 0;
};

/// All that a render's waves share.
class Upload {
public:
    Upload(const SceneData& rendered, const View& seen);

    const SceneData& scene;
    const View& view;
    Objects objects;
    Stage stage;
    Lamps lamps;
    Pose camera;
    /// The most pieces whose boxes one ray can enter.
    std::size_t most_pieces = 0;

private:
    Pose upload(const Motion& motion);
    Shapes upload(const Geometry& geometry);
    const Attribute* upload_attributes(const Mesh& mesh);

    Store store;
    std::vector<std::shared_ptr<const void>> trees;
    std::unordered_map<const Mesh*, const Attribute*> attributes;
};

}  // namespace lucida::gpu
