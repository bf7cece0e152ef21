#include "scene/object_table.h"

#include <algorithm>

namespace lucida {

bool ObjectTable::holds(const Made& made) const {
    return static_cast<uint32_t>(made.id) < entries.size() && (*this)[made.id].object == made.object.get();
}

void ObjectTable::add(const Made& made, const std::function<void(const Made&)>& visit) {
    const bool is_shape = made.node->kind == Kind::primitive;
    // Only primitives are remembered: they are few, and it is through them that shapes nest.
    if (is_shape ? !made.primitive && !seen_primitives.insert(&made).second : holds(made)) return;
    if (made.primitive) add(*made.primitive, visit);
    for (const Argument& argument : made.arguments) {
        if (argument.child) add(*argument.child, visit);
    }
    visit(made);
    if (is_shape) return;

    const auto index = static_cast<uint32_t>(made.id);
    const std::size_t size = std::max<std::size_t>(entries.size(), index + 1);
    entries.resize(size);
    materials.resize(size);
    see_through.resize(size);
    weights.resize(size);
    if (const auto* light = std::get_if<LightCommon>(&made.common)) weights[index] = light->sampling_weight;
    const Object& object = *made.object;
    entries[index] = {
        object.rows.data(), object.texture_slots.data(), &object, made.group,
        std::ranges::any_of(object.texture_slots, [](auto& slot) { return slot.texture != ObjectId::none; })};
    if (made.node->kind == Kind::material) add_material(made);
}

void ObjectTable::add_material(const Made& made) {
    const auto& material = made.as<Material>();
    MaterialFacts& row = materials[static_cast<uint32_t>(made.id)];
    row = {made.id, material.lobes, material.is_wrapper,
           material.has_specular_rays ? MaterialFacts::lists_specular_rays : 0};
    if (material.both_sides) {
        row = facts(material.both_sides.id);
        row.traits |= MaterialFacts::two_sided;
    }
    lobes = lobes | material.lobes;
    has_wrappers |= row.is_wrapper;
    has_pass_through |= material.has_pass_through && has(material.lobes, Lobe::transmission);
    see_through[static_cast<uint32_t>(made.id)] =
        has(material.lobes, Lobe::straight) || (material.has_pass_through && has(material.lobes, Lobe::transmission)) ||
        std::ranges::any_of(made.arguments,
                            [this](const Argument& a) { return a.child && lets_light_through(a.child->id); });
}

void ObjectTable::find_groups() {
    std::unordered_map<uint32_t, uint32_t> leaders;
    for (uint32_t id = 1; id < entries.size(); ++id) {
        ObjectEntry& entry = entries[id];
        if (entry.object == nullptr) continue;
        entry.group = leaders.try_emplace(entry.group, id).first->second;
        entries[entry.group].has_textures |= entry.has_textures;
        entries[entry.group].stands_alone = entry.group == id;
    }
    seen_primitives = {};
}

}  // namespace lucida
