/// Sorts a scene's shapes into trees and instances.
#pragma once

#include <lucida/scene/scene.h>

#include "scene/object_table.h"
#include "trace/world.h"

namespace lucida {

/// The trees that a builder remembers from one scene to the next.
class TreeStore {
public:
    WeakCache<Tree> trees;

    std::shared_ptr<const Tree> last_whole() const {
        const std::scoped_lock lock(mutex);
        return whole;
    }
    void set_last_whole(std::shared_ptr<const Tree> tree) {
        const std::scoped_lock lock(mutex);
        whole = std::move(tree);
    }

private:
    mutable std::mutex mutex;
    std::shared_ptr<const Tree> whole;
};

struct AssemblyInput {
    std::span<const NodePtr> nodes{};
    std::span<const MadePtr> objects{};  ///< One for each node; null for those that are not made.
    const ObjectTable* table = nullptr;
    ObjectId plain_material = ObjectId::none;
    ObjectId black_material = ObjectId::none;
    Rebuild rebuild = Rebuild::whole;
};

struct Assembly {
    World world;
    std::vector<Bounds> object_bounds;
    std::size_t trees_built = 0;
    bool has_loose_shapes = false;
};

/// Throws SceneError past the limit on instances.
Assembly assemble(const AssemblyInput& input, TreeStore& store);

}  // namespace lucida
