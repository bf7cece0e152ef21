#include "model/pose.h"
#include "model/scene_edit.h"
#include "model/transform_edit.h"

#include <lucida/scene/spelling.h>

#include <QByteArray>

#include <algorithm>

namespace lucida::editor {
namespace {

bool suits(std::string_view tag, const Value& value) {
    if (std::holds_alternative<bool>(value)) return tag == "boolean";
    if (std::holds_alternative<std::int64_t>(value)) return tag == "integer" || tag == "float";
    if (std::holds_alternative<double>(value)) return tag == "float";
    if (std::holds_alternative<std::string>(value)) return tag == "string";
    if (std::holds_alternative<Color>(value)) return tag == "rgb";
    return std::holds_alternative<Vec3d>(value) && (tag == "point" || tag == "vector");
}

}  // namespace

ElementId SceneEdit::root() const { return xml.document.files()[0].elements[0].id; }

ElementId SceneEdit::element_of(const Origin& origin) const {
    if (xml.document.contains(origin.element)) return origin.element;
    throw Refusal("This stands in for a retired plugin. Convert that plugin first, in the inspector.");
}

XmlStyle SceneEdit::style(ElementId element) {
    return {.old_format = xml.old_format(element),
            .known =
                [this](const Node& node) {
                    const bool known = !node.id.empty() && (belongs(node) || m_written.contains(&node));
                    if (known) m_referred.insert(node.id);
                    return known;
                },
            .transform = transform_xml};
}

bool SceneEdit::belongs(const Node& node) const { return index.find(node.origin.element).get() == &node; }

std::string SceneEdit::file_name(ElementId element, const std::filesystem::path& file) const {
    return name_from(xml.document.files()[xml.document.file_of(element)].path->parent_path(), file);
}

void SceneEdit::set(const Node& node, const std::string& name, const Value& value) {
    const Property* old = node.find(name);
    if (const auto* matrix = std::get_if<Matrix>(&value)) return set_matrix(node, name, *matrix);
    if (old != nullptr && xml.document.contains(old->origin.element) && set_in_place(*old, value)) return;
    put(node, old, {name, value});
}

bool SceneEdit::set_in_place(const Property& old, const Value& value) {
    const ElementId element = old.origin.element;
    if (!suits(xml.tag(element), value)) return false;
    if (xml.attribute(element, "value")) {
        set_text(element, "value", value_text(old.value), value_text(value),
                 !std::holds_alternative<std::string>(value));
        return true;
    }
    for (int axis = 0; axis < 3; ++axis) {
        set_text(element, std::string(1, "xyz"[axis]), number_text(std::get<Vec3d>(old.value)[axis]),
                 number_text(std::get<Vec3d>(value)[axis]), true);
    }
    return true;
}

void SceneEdit::set_text(ElementId element, std::string_view attribute, const std::string& before,
                         const std::string& after, bool list) {
    if (before == after) return;
    const auto set_default = [&](std::string_view item, std::string_view text) {
        if (!item.starts_with('$')) return false;
        const std::vector<ElementId> defaults = xml.all({"default"});
        const auto found =
            std::ranges::find_if(defaults, [&](ElementId id) { return xml.attribute(id, "name") == item.substr(1); });
        if (found != defaults.end()) xml.set_attribute(*found, "value", escaped(text));
        return found != defaults.end();
    };
    const std::string_view written = xml.attribute(element, attribute).value_or("");
    if (set_default(written, after)) return;
    // In a list, the numbers that stay keep their spelling.
    const std::vector<std::string_view> items = list_items(written);
    const std::vector<std::string_view> were = list_items(before);
    const std::vector<std::string_view> now = list_items(after);
    if (!list || items.size() != now.size() || were.size() != now.size()) {
        return xml.set_attribute(element, attribute, escaped(after));
    }
    std::string text(written);
    for (std::size_t i = items.size(); i-- > 0;) {
        if (were[i] != now[i] && !set_default(items[i], now[i])) {
            text.replace(items[i].data() - written.data(), items[i].size(), now[i]);
        }
    }
    xml.set_attribute(element, attribute, text);
}

void SceneEdit::set_matrix(const Node& node, const std::string& name, const Matrix& matrix) {
    const Property* old = node.find(name);
    const bool written = old != nullptr && xml.document.contains(old->origin.element);
    if (written && std::holds_alternative<Matrix>(old->value)) {
        return rewrite_transform(xml, old->origin.element, std::get<Matrix>(old->value), matrix);
    }
    if (written && std::holds_alternative<Animation>(old->value)) {
        // The whole motion follows its first key.
        const auto& keys = std::get<Animation>(old->value);
        const Matrix change = matrix * keys[0].pose.inverse();
        if (!change.finite()) throw Refusal("The first key of this animation has no size.");
        std::vector<ElementId> elements = xml.document.children(old->origin.element);
        const auto time = [&](ElementId key) {
            return QByteArray::fromStdString(std::string(xml.attribute(key, "time").value_or(""))).toDouble();
        };
        std::ranges::stable_sort(elements, {}, time);
        for (std::size_t i = 0; i < std::min(keys.size(), elements.size()); ++i) {
            rewrite_transform(xml, elements[i], keys[i].pose, change * keys[i].pose);
        }
        return;
    }
    const ElementId owner = element_of(node.origin);
    const bool old_format = xml.old_format(owner);
    if (old_format && name == "to_uv") {
        // Old files place a texture by four numbers, which the upgrade has turned into this matrix.
        for (const ElementId child : xml.document.children(owner)) {
            const std::string_view given = xml.attribute(child, "name").value_or("");
            if (given.ends_with("scale") || given.ends_with("offset")) xml.remove(child);
        }
        const Pose pose = Pose::of(matrix);
        if (pose.degrees == Vec3d{}) {
            for (const Property& number : std::initializer_list<Property>{{"uscale", pose.scale[0]},
                                                                          {"vscale", pose.scale[1]},
                                                                          {"uoffset", pose.position[0]},
                                                                          {"voffset", pose.position[1]}}) {
                xml.append(owner, to_xml(number));
            }
            return;
        }
    }
    if (written) reset(*old);
    xml.append(owner, transform_xml(old_format ? old_spelling(name) : name, matrix, node.kind));
}

void SceneEdit::put(const Node& node, const Property* old, Property property) {
    if (const NodePtr child = nested(&property); child && child->id.empty() && belongs(*child)) {
        // What is to be shared needs a name.
        auto named = std::make_shared<Node>(*child);
        named->id = free_id(child->type);
        xml.set_attribute(child->origin.element, "id", escaped(named->id));
        m_written.insert(named.get());
        property.value = m_added[child] = named;
    }
    if (old == nullptr || !xml.document.contains(old->origin.element)) {
        const ElementId owner = element_of(node.origin);
        return xml.append(owner, to_xml(property, style(owner)));
    }
    if (!old->old_name.empty()) property.name = old->old_name;
    const std::string text = to_xml(property, style(old->origin.element));
    rescue(old->origin.element);
    xml.replace(old->origin.element, text);
}

void SceneEdit::reset(const Property& property) {
    const ElementId element = element_of(property.origin);
    rescue(element);
    xml.remove(element);
}

void SceneEdit::change_type(const Node& node, const std::string& type,
                            const std::function<bool(const Property&)>& keeps) {
    const ElementId element = element_of(node.origin);
    set_text(element, "type", node.type, type, false);
    // By elements, since an upgrade drops some that the new type would not take.
    for (const ElementId child : xml.document.children(element)) {
        const auto property =
            std::ranges::find(node.properties, child, [](const Property& p) { return p.origin.element; });
        const std::string_view tag = xml.tag(child);
        if (property != node.properties.end() ? keeps(*property) : tag == "include" || tag == "default") continue;
        rescue(child);
        xml.remove(child);
    }
}

void SceneEdit::convert(const Node& node) {
    const ElementId element = element_of(node.origin);
    XmlStyle inside = style(element);
    const Extent& whole = xml.document.extent(element);
    inside.known = [&](const Node& other) {
        const ElementId id = other.origin.element;
        const bool within = xml.document.contains(id) && xml.document.file_of(id) == xml.document.file_of(element) &&
                            xml.document.extent(id).begin >= whole.begin && xml.document.extent(id).begin < whole.end;
        return !other.id.empty() && !within;
    };
    xml.replace(element, to_xml(Property{std::string(xml.attribute(element, "name").value_or("")), index.find(element)},
                                inside));
}

bool needs_conversion(const Node& node) {
    return std::ranges::any_of(node.properties, [](const Property& property) {
        const NodePtr child = nested(&property);
        return child && child->origin.element == ElementId::none;
    });
}

}  // namespace lucida::editor
