#include <lucida/scene/node.h>

#include <algorithm>

namespace lucida {

const Property* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(properties, name, &Property::name);
    return found == properties.end() ? nullptr : &*found;
}

NodePtr Node::child(Kind wanted) const {
    for (const Property& property : properties) {
        if (const auto* node = std::get_if<NodePtr>(&property.value); node && (*node)->kind == wanted) return *node;
    }
    return nullptr;
}

void Node::set(std::string_view name, Value value) {
    std::erase_if(properties, [name](const Property& property) { return property.name == name; });
    properties.push_back({.name = std::string(name), .value = std::move(value)});
}

}  // namespace lucida
