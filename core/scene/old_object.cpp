#include <lucida/scene/spelling.h>

#include "scene/text.h"
#include "scene/upgrade.h"

#include <fmt/core.h>

#include <algorithm>

namespace lucida {
namespace {

[[noreturn]] void refuse(const Property& property, std::string_view wanted) {
    const std::string& name = property.old_name.empty() ? property.name : property.old_name;
    throw SceneError(property.origin, fmt::format("{} must be {}", in_quotes(name), wanted));
}

}  // namespace

std::string modern_spelling(std::string_view old_name) {
    std::string name;
    for (std::size_t i = 0; i < old_name.size(); ++i) {
        if (i > 0 && is_upper(old_name[i]) && is_lower(old_name[i - 1])) name += '_';
        name += old_name[i];
    }
    return lowered(name);
}

std::string old_spelling(std::string_view modern_name) {
    if (modern_name.ends_with("_ior")) return old_spelling(modern_name.substr(0, modern_name.size() - 4)) + "IOR";
    std::string name;
    for (std::size_t i = 0; i < modern_name.size(); ++i) {
        const bool joins = modern_name[i] == '_' && i + 1 < modern_name.size() && is_lower(modern_name[i + 1]);
        name += joins ? static_cast<char>(modern_name[++i] - 'a' + 'A') : modern_name[i];
    }
    return modern_spelling(name) == modern_name ? name : std::string(modern_name);
}

bool OldObject::is(std::initializer_list<std::string_view> types) const {
    return std::ranges::find(types, node.type) != types.end();
}

void OldObject::drop(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) take(name);
}

void OldObject::rename(std::string_view from, std::string_view to) {
    const auto found = std::ranges::find(node.properties, from, &Property::name);
    if (found == node.properties.end() || node.find(to) != nullptr) return;
    if (found->old_name.empty()) found->old_name = found->name;
    found->name = to;
}

void OldObject::supply(std::string_view name, Value value) {
    if (node.find(name) != nullptr) return;
    // No element holds this value, though a message about it should point at the object.
    node.properties.push_back({std::string(name), std::move(value), {node.origin.file, node.origin.line}});
}

std::optional<Property> OldObject::take(std::string_view name) {
    const auto found = std::ranges::find(node.properties, name, &Property::name);
    if (found == node.properties.end()) return std::nullopt;
    Property property = std::move(*found);
    node.properties.erase(found);
    return property;
}

double OldObject::take_number(std::string_view name, double missing) {
    const Property* property = node.find(name);
    if (property == nullptr) return missing;
    const auto* real = std::get_if<double>(&property->value);
    const double number = real != nullptr ? *real : luminance(take_color(name, static_cast<float>(missing)));
    take(name);
    return number;
}

Color OldObject::take_color(std::string_view name, Color missing) {
    const std::optional<Property> property = take(name);
    if (!property) return missing;
    const Value& value = property->value;
    if (const auto* color = std::get_if<Color>(&value)) return *color;
    if (const auto* spectrum = std::get_if<Spectrum>(&value)) return spectrum->reflectance;
    if (const auto* real = std::get_if<double>(&value)) return static_cast<float>(*real);
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<float>(*whole);
    if (!std::holds_alternative<NodePtr>(value)) refuse(*property, "a number or a colour");
    approximate(fmt::format("loses the texture on \"{}\"", name));
    return missing;
}

std::string OldObject::take_word(std::string_view name, std::string_view missing) {
    const std::optional<Property> property = take(name);
    if (!property) return std::string(missing);
    if (const auto* word = std::get_if<std::string>(&property->value)) return lowered(*word);
    refuse(*property, "a string");
}

std::vector<Property> OldObject::take_children(Kind kind) {
    const auto taken = std::ranges::stable_partition(node.properties, [kind](const Property& property) {
        const auto* child = std::get_if<NodePtr>(&property.value);
        return child == nullptr || (*child)->kind != kind;
    });
    std::vector<Property> children(taken.begin(), taken.end());
    node.properties.erase(taken.begin(), taken.end());
    return children;
}

NodePtr OldObject::make(Kind kind, std::string type, std::vector<Property> properties) const {
    const Origin origin{node.origin.file, node.origin.line};
    for (Property& property : properties) {
        if (!property.origin.file) property.origin = origin;
    }
    return std::make_shared<const Node>(
        Node{.kind = kind, .type = std::move(type), .origin = origin, .properties = std::move(properties)});
}

void OldObject::become(const NodePtr& other) {
    node.type = other->type;
    node.properties = other->properties;
}

void OldObject::approximate(std::string_view how) {
    m_upgrader.report(node.origin, fmt::format("the old {} \"{}\" {}", tag_of(node.kind), m_old_type, how));
}

}  // namespace lucida
