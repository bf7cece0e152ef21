/// Makes plugin objects from nodes, in parallel, and each only once however many scenes use it.
#pragma once

#include <lucida/plugin/registry.h>

#include "scene/arguments.h"
#include "scene/cache.h"
#include "scene/common_parameters.h"

#include <atomic>

namespace lucida {

class IdPool;

/// Memory that a plugin's struct may point into.
struct Table {
    std::shared_ptr<const void> owner;
    std::span<const std::byte> bytes;
};

/// A plugin object, with all that must live as long.
struct Made {
    Made() = default;
    Made(const Made&) = delete;
    Made& operator=(const Made&) = delete;
    ~Made();

    template <class Interface>
    const Interface& as() const {
        return static_cast<const Interface&>(*object);
    }
    /// The nested object with this id, or null.
    const Made* child(ObjectId wanted) const;

    NodePtr node;                    ///< The first that asked for it; only its values count.
    const Plugin* plugin = nullptr;  ///< Null for the shape around a primitive.
    std::vector<Argument> arguments;
    std::shared_ptr<const Made> primitive;  ///< A shape's, which outlasts changes to its common parameters.
    Common common;
    std::vector<Table> tables;
    std::vector<std::string> warnings;
    std::unique_ptr<Object> object;

    std::uint64_t key = 0;
    ObjectId id = ObjectId::none;
    uint32_t group = 0;           ///< `Object::group` as a number, never zero.
    std::shared_ptr<IdPool> ids;  ///< Null for a shape, which stands in no ObjectTable.
};

using MadePtr = std::shared_ptr<const Made>;

class Workshop {
public:
    explicit Workshop(Registry& plugins);

    struct Order {
        std::span<const NodePtr> nodes{};
        std::span<const std::filesystem::path> search_path{};
        float aspect = 1;
    };

    /// One for each node. Throws the SceneError of the first object that fails. Safe to call from any thread.
    std::vector<MadePtr> make(const Order& order, std::size_t* newly_made = nullptr);

    std::shared_ptr<const Bitmap> bitmap(const std::filesystem::path& file);

    Registry& registry;

private:
    class Job;
    struct PendingBitmap;

    uint32_t number_of_group(const Object& object);

    WeakCache<Made> objects;
    WeakCache<PendingBitmap> bitmaps;
    std::shared_ptr<IdPool> ids;
    std::atomic<uint32_t> serial = 1;
    std::mutex groups_mutex;
    std::unordered_map<const void*, uint32_t> shared_groups;
};

/// Runs the plugin's constructor, and reads the common parameters. Throws SceneError.
void construct(Made& made, Workshop& workshop, float aspect);

}  // namespace lucida
