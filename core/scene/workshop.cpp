#include "scene/workshop.h"

#include <lucida/render/image.h>

#include "scene/files.h"

#include <sys/stat.h>
#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>

namespace lucida {

/// Hands out small ids, so that a table by id stays small through any number of edits.
class IdPool {
public:
    ObjectId take() {
        const std::scoped_lock lock(mutex);
        if (unused.empty()) return ObjectId{++highest};
        const ObjectId id = unused.back();
        unused.pop_back();
        return id;
    }

    void give_back(ObjectId id) {
        const std::scoped_lock lock(mutex);
        unused.push_back(id);
    }

private:
    std::mutex mutex;
    std::vector<ObjectId> unused;
    uint32_t highest = 0;
};

Made::~Made() {
    if (ids) ids->give_back(id);
}

const Made* Made::child(ObjectId wanted) const {
    for (const Argument& argument : arguments) {
        if (argument.child && argument.child->id == wanted) return argument.child.get();
    }
    return nullptr;
}

namespace {

/// Shapes are numbered apart from all other objects.
constexpr uint32_t shape_bit = 1U << 31U;

void add_file(Key& key, const std::string& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    key.add_text(path).add(status.st_size).add(status.st_mtim).add(status.st_ino);
}

void add_argument(Key& key, const Argument& argument) {
    key.add(argument.parameter).add(argument.is_fallback).add(argument.property->value.index());
    if (!argument.path.empty()) return add_file(key, argument.path);
    std::visit(
        [&]<class T>(const T& value) {
            if constexpr (std::is_same_v<T, NodePtr>) {
                key.add(argument.child->key);
            } else if constexpr (std::is_same_v<T, std::string>) {
                key.add_text(value);
            } else if constexpr (std::is_same_v<T, Animation>) {
                for (const Keyframe& frame : value) key.add(frame);
            } else {
                key.add(value);
            }
        },
        argument.property->value);
}

}  // namespace

/// Plans all objects on one thread, which also opens the plugins, then makes them level by level, children first.
class Workshop::Job {
public:
    Job(Workshop& owner, const Order& wanted) : workshop(owner), order(wanted) { planned.reserve(order.nodes.size()); }

    MadePtr plan(const NodePtr& node) {
        const bool shared = node.use_count() > 1;
        if (const auto found = by_node.find(node.get()); shared && found != by_node.end()) return found->second;

        const Plugin& plugin = plugin_of(*node);
        std::vector<Argument> arguments = match_arguments(*node, plugin.declaration);
        for (Argument& argument : arguments) {
            const Property& property = *argument.property;
            if (const auto* child = std::get_if<NodePtr>(&property.value)) {
                argument.child = plan(*child);
            } else if (argument.parameter->type == ParameterType::file) {
                argument.path =
                    find_text_file(std::get<std::string>(property.value), property.origin, order.search_path);
            }
        }
        MadePtr made;
        if (node->kind == Kind::primitive) {
            std::vector<Argument> own;
            std::ranges::copy_if(arguments, std::back_inserter(own), [](const Argument& a) { return !a.is_common; });
            std::erase_if(arguments, [](const Argument& a) { return !a.is_common; });
            made = find_or_add(node, nullptr, std::move(arguments), find_or_add(node, &plugin, std::move(own)));
        } else {
            made = find_or_add(node, &plugin, std::move(arguments));
        }
        if (shared && !node->id.empty()) by_node.emplace(node.get(), made);
        return made;
    }

    std::size_t make_planned() {
        workshop.objects.expect(planned.size());
        for (const std::vector<std::shared_ptr<Made>>& level : levels) {
            std::vector<std::exception_ptr> errors(level.size());
            tbb::parallel_for(std::size_t{0}, level.size(), [&](std::size_t i) {
                try {
                    construct(*level[i], workshop, order.aspect);
                    level[i]->group = workshop.number_of_group(*level[i]->object);
                } catch (...) {
                    errors[i] = std::current_exception();
                }
            });
            for (std::size_t i = 0; i < level.size(); ++i) {
                if (errors[i]) std::rethrow_exception(errors[i]);
                workshop.objects.insert(level[i]->key, level[i]);
            }
        }
        return planned.size();
    }

private:
    struct Place {
        uint32_t level = 0;
        uint32_t index = 0;
    };

    const Plugin& plugin_of(const Node& node) {
        try {
            return workshop.registry.get(node.kind, node.type);
        } catch (const PluginError& error) {
            throw SceneError(node.origin, error.what());
        }
    }

    MadePtr find_or_add(const NodePtr& node, const Plugin* plugin, std::vector<Argument> arguments,
                        const MadePtr& primitive = nullptr) {
        Key key;
        key.add(plugin).add(primitive ? primitive->key : 0).add(node->kind == Kind::camera ? order.aspect : 0);
        for (const Argument& argument : arguments) add_argument(key, argument);
        if (const auto found = planned.find(key.value); found != planned.end()) {
            return levels[found->second.level][found->second.index];
        }
        if (MadePtr known = workshop.objects.find(key.value)) return known;

        uint32_t level = level_above(primitive);
        for (const Argument& argument : arguments) level = std::max(level, level_above(argument.child));
        // Not make_shared, whose memory the cache's weak pointer would hold.
        const std::shared_ptr<Made> made = std::make_unique<Made>();
        made->node = node;
        made->plugin = plugin;
        made->arguments = std::move(arguments);
        made->primitive = primitive;
        made->key = key.value;
        if (node->kind != Kind::primitive) made->ids = workshop.ids;
        made->id = made->ids ? made->ids->take() : ObjectId{workshop.serial++ | shape_bit};
        if (levels.size() <= level) levels.resize(level + 1);
        planned[key.value] = {level, static_cast<uint32_t>(levels[level].size())};
        levels[level].push_back(made);
        return made;
    }

    uint32_t level_above(const MadePtr& child) const {
        const auto found = child ? planned.find(child->key) : planned.end();
        return found == planned.end() ? 0 : found->second.level + 1;
    }

    Workshop& workshop;
    const Order& order;
    std::unordered_map<const Node*, MadePtr> by_node;
    std::unordered_map<std::uint64_t, Place> planned;
    std::vector<std::vector<std::shared_ptr<Made>>> levels;
};

Workshop::Workshop(Registry& plugins) : registry(plugins), ids(std::make_shared<IdPool>()) {}

std::vector<MadePtr> Workshop::make(const Order& order, std::size_t* newly_made) {
    Job job(*this, order);
    std::vector<MadePtr> result;
    result.reserve(order.nodes.size());
    for (const NodePtr& node : order.nodes) result.push_back(job.plan(node));
    const std::size_t count = job.make_planned();
    if (newly_made != nullptr) *newly_made = count;
    return result;
}

struct Workshop::PendingBitmap {
    mutable tbb::collaborative_once_flag read;
    mutable Bitmap bitmap;
};

std::shared_ptr<const Bitmap> Workshop::bitmap(const std::filesystem::path& file) {
    Key key;
    add_file(key, file);
    const auto entry = bitmaps.insert(key.value, std::make_unique<PendingBitmap>());
    tbb::collaborative_call_once(entry->read, [&] { entry->bitmap = read_bitmap(registry, file); });
    return {entry, &entry->bitmap};
}

uint32_t Workshop::number_of_group(const Object& object) {
    if (object.group == &object) return serial++;
    const std::scoped_lock lock(groups_mutex);
    return shared_groups.try_emplace(object.group, serial++).first->second;
}

}  // namespace lucida
