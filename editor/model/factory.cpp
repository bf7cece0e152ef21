#include "model/factory.h"

#include "model/convert.h"

#include <algorithm>

namespace lucida::editor {
namespace {

/// The same, with its files named as the file that holds `near` should.
Property localised(const SceneEdit& edit, ElementId near, Property property) {
    if (const NodePtr child = nested(&property); child && child->origin.element == ElementId::none) {
        auto copy = std::make_shared<Node>(*child);
        for (Property& inner : copy->properties) inner = localised(edit, near, inner);
        property.value = copy;
    } else if (auto* text = std::get_if<std::string>(&property.value); text != nullptr && text->starts_with('/')) {
        *text = edit.file_name(near, *text);
    }
    return property;
}

bool wraps_material(const Parameter& parameter) {
    return holds_objects(parameter) && parameter.nested == Kind::material;
}

/// None where the place is clear without a name, as Mitsuba's own files have it.
std::string slot_name(const Catalog& catalog, const Node& owner, const Parameter& slot) {
    const auto rivals = std::ranges::count_if(catalog.bind(owner), [&](const Binding& binding) {
        return binding.parameter != nullptr && holds_objects(*binding.parameter) &&
               binding.parameter->nested == slot.nested;
    });
    const bool clear = slot.nested != Kind::texture && slot.nested != Kind::volume && rivals == 1;
    return slot.type == ParameterType::objects || clear ? "" : std::string(slot.name);
}

}  // namespace

NodePtr make_node(Kind kind, std::string type, std::vector<Property> properties) {
    return std::make_shared<const Node>(
        Node{.kind = kind, .type = std::move(type), .properties = std::move(properties)});
}

NodePtr Factory::stand_in(const Parameter& slot) const {
    if (slot.nested == Kind::primitive) {
        for (const NodePtr& shape : index.top_level(Kind::primitive)) {
            if (!shape->id.empty() && shape->child(Kind::primitive)) return shape;
        }
        throw Refusal("This needs a group of shapes. Make one first, with Edit > Group.");
    }
    static const std::map<Kind, const char*> usual{
        {Kind::material, "diffuse"}, {Kind::texture, "bitmap"}, {Kind::integrator, "path"}};
    if (usual.contains(slot.nested)) return make(slot.nested, usual.at(slot.nested));
    const std::vector<std::string> types = catalog.registry.types(slot.nested);
    if (types.empty()) throw Refusal("There is no plugin for its " + std::string(slot.name) + '.');
    return make(slot.nested, types.front());
}

NodePtr Factory::make(Kind kind, const std::string& type) const {
    const Declaration* declaration = catalog.find(kind, type);
    if (declaration == nullptr) throw Refusal("The plugin \"" + type + "\" does not load; see the log.");
    Node node{.kind = kind, .type = type};
    for (const Parameter& parameter : declaration->parameters) {
        if (!parameter.is_required && !wraps_material(parameter)) continue;
        if (parameter.type == ParameterType::file) {
            const std::filesystem::path file = pick_file ? pick_file(parameter) : "";
            if (file.empty()) return nullptr;
            node.set(parameter.name, file.string());
        } else if (holds_objects(parameter)) {
            const NodePtr child = stand_in(parameter);
            if (!child) return nullptr;
            node.properties.push_back({slot_name(catalog, node, parameter), child});
        } else {
            node.set(parameter.name, value_of(node, parameter));
        }
    }
    return std::make_shared<const Node>(std::move(node));
}

NodePtr Factory::try_make(Kind kind, const std::string& type, Session& session) const {
    try {
        return make(kind, type);
    } catch (const Refusal& refusal) {
        emit session.warned(qt(refusal.what()));
        return nullptr;
    }
}

void nest(SceneEdit& edit, const Catalog& catalog, const Node& owner, const Parameter& slot, const Property* old,
          const NodePtr& child) {
    edit.put(owner, old, localised(edit, owner.origin.element, {slot_name(catalog, owner, slot), child}));
}

void Factory::retype(SceneEdit& edit, const Node& node, const Node& fresh) const {
    Node probe = node;
    probe.type = fresh.type;
    const bool wrap = node.kind == Kind::material && fresh.child(Kind::material) && !node.child(Kind::material);
    if (wrap) probe.properties.clear();
    std::set<ElementId> kept;
    std::vector<Binding> bindings = catalog.bind(probe);
    bool wrapped = false;
    for (const Binding& binding : catalog.bind(fresh)) {
        const auto old = std::ranges::find(bindings, binding.parameter, &Binding::parameter);
        if (binding.first() == nullptr || old == bindings.end()) continue;
        if (old->first() != nullptr && binding.parameter->type != ParameterType::file) continue;
        old->properties.clear();
        Property needed = localised(edit, node.origin.element, *binding.first());
        if (wrap && wraps_material(*binding.parameter) && !std::exchange(wrapped, true)) {
            needed.value = make_node(node.kind, node.type, node.properties);
        }
        edit.put(node, nullptr, needed);
    }
    for (const Binding& binding : bindings) {
        for (const Property* property : binding.properties) {
            const Parameter* parameter = binding.parameter;
            const bool fits = parameter != nullptr && (!nested(property) || holds_objects(*parameter) ||
                                                       parameter->texture != TextureUse::none);
            if (fits) kept.insert(property->origin.element);
        }
    }
    edit.change_type(node, fresh.type,
                     [&](const Property& property) { return kept.contains(property.origin.element); });
}

}  // namespace lucida::editor
