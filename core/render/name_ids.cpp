#include "film/digest.h"
#include "render/layers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lucida {
namespace {

const std::string default_material = "(default)";
constexpr uint32_t most_ids = (1U << 24U) - 1;

/// A wrapper without an id, such as `twosided`, goes by what it wraps.
std::string material_name(const Node& material, const std::string& owner) {
    if (!material.id.empty()) return material.id;
    const NodePtr wrapped = material.child(Kind::material);
    const auto is_material = [](const Property& property) {
        const auto* node = std::get_if<NodePtr>(&property.value);
        return node != nullptr && (*node)->kind == Kind::material;
    };
    const bool wraps_one = std::ranges::count_if(material.properties, is_material) == 1;
    return wraps_one ? material_name(*wrapped, owner) : owner + "/" + material.type;
}

/// Without an id, a shape goes by its file or its type, and a number.
std::string object_name(const Node& shape, std::map<std::string, int>& uses) {
    if (!shape.id.empty()) return shape.id;
    const Property* const file = shape.find("filename");
    const auto* const name = file != nullptr ? std::get_if<std::string>(&file->value) : nullptr;
    const std::string& stem = name != nullptr ? *name : shape.type;
    return fmt::format("{}#{}", stem, ++uses[stem]);
}

}  // namespace

NameIds::NameIds(const SceneData& scene)
    : object_names(scene.source.objects.size()), own_materials(scene.source.objects.size()) {
    std::map<std::string, int> uses;
    materials.ids[default_material] = 0;
    for (std::size_t i = 0; i < object_names.size(); ++i) {
        const Node& node = *scene.source.objects[i];
        if (node.kind != Kind::primitive) continue;
        object_names[i] = object_name(node, uses);
        objects.ids[object_names[i]] = 0;
        if (const NodePtr material = node.child(Kind::material)) {
            own_materials[i] = material_name(*material, object_names[i]);
            materials.ids[own_materials[i]] = 0;
        } else {
            name_materials_within(*scene.objects[i], object_names[i]);
        }
    }
    objects.assign();
    materials.assign();
}

void NameIds::name_materials_within(const Made& made, const std::string& owner) {
    if (!visited.insert(&made).second) return;
    if (made.primitive) name_materials_within(*made.primitive, owner);
    for (const Argument& argument : made.arguments) {
        const Made* const child = argument.child.get();
        if (child != nullptr && child->node->kind == Kind::primitive) name_materials_within(*child, owner);
        if (child == nullptr || child->node->kind != Kind::material || member_materials.contains(child->id)) continue;
        const Node& written = *std::get<NodePtr>(argument.property->value);
        std::string name = material_name(written, owner);
        for (int n = 2; name.starts_with(owner + "/") && materials.ids.contains(name); ++n) {
            name = fmt::format("{}#{}", material_name(written, owner), n);
        }
        materials.ids[member_materials[child->id] = name] = 0;
    }
}

uint32_t NameIds::of_material(int object, ObjectId material) const {
    if (!own_materials[object].empty()) return materials.ids.at(own_materials[object]);
    const auto found = member_materials.find(material);
    return materials.ids.at(found != member_materials.end() ? found->second : default_material);
}

void NameIds::Numbering::assign() {
    if (ids.size() > most_ids / 2) throw SceneError({}, "ids can be given to at most 8,388,607 names");
    std::unordered_set<uint32_t> taken;
    for (auto& [name, id] : ids) {
        id = static_cast<uint32_t>(digest_of(name) % most_ids) + 1;
        while (!taken.insert(id).second) id = id % most_ids + 1;
    }
}

std::string NameIds::Numbering::as_json() const {
    return nlohmann::json(ids).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace lucida
