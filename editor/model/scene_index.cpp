#include "model/scene_index.h"

#include <algorithm>

namespace lucida::editor {

SceneIndex::SceneIndex(ResolvedScene resolved) : m_scene(std::make_shared<const ResolvedScene>(std::move(resolved))) {
    for (const NodePtr& object : m_scene->objects) add(object);
}

void SceneIndex::add(const NodePtr& node) {
    if (const auto index = static_cast<std::size_t>(node->origin.element); index > 0) {
        if (index >= m_by_element.size()) m_by_element.resize(index * 2);
        if (m_by_element[index] != nullptr) return;
        m_by_element[index] = &node;
    }
    for (const Property& property : node->properties) {
        if (const auto* child = std::get_if<NodePtr>(&property.value)) add(*child);
    }
}

NodePtr SceneIndex::find(ElementId element) const {
    const auto index = static_cast<std::size_t>(element);
    return index < m_by_element.size() && m_by_element[index] != nullptr ? *m_by_element[index] : nullptr;
}

NodePtr SceneIndex::find_id(std::string_view id) const {
    if (m_by_id.empty()) {
        for (const NodePtr* node : m_by_element) {
            if (node != nullptr && !(*node)->id.empty()) m_by_id.emplace((*node)->id, node);
        }
    }
    const auto found = m_by_id.find(id);
    return found == m_by_id.end() ? nullptr : *found->second;
}

std::vector<NodePtr> SceneIndex::top_level(Kind kind) const {
    std::vector<NodePtr> found;
    std::ranges::copy_if(m_scene->objects, std::back_inserter(found),
                         [kind](const NodePtr& n) { return n->kind == kind; });
    return found;
}

NodePtr nested(const Property* property) {
    const NodePtr* node = property != nullptr ? std::get_if<NodePtr>(&property->value) : nullptr;
    return node != nullptr ? *node : nullptr;
}

const Property* find_child(const Node& node, Kind kind) {
    for (const Property& property : node.properties) {
        if (const NodePtr child = nested(&property); child && child->kind == kind) return &property;
    }
    return nullptr;
}

std::string display_name(const Node& node) {
    if (!node.id.empty()) return node.id;
    const Property* file = node.find("filename");
    const auto* name = file != nullptr ? std::get_if<std::string>(&file->value) : nullptr;
    return name != nullptr ? name->substr(name->find_last_of("/\\") + 1) : node.type;
}

std::optional<std::filesystem::path> locate_file(std::string name, const Origin& origin, const ResolvedScene& scene) {
    std::ranges::replace(name, '\\', '/');
    if (!std::filesystem::path(name).has_extension()) return std::nullopt;
    std::vector<std::filesystem::path> folders = scene.search_path;
    if (origin.file) folders.insert(folders.begin(), origin.file->parent_path());
    std::error_code ignored;
    for (const std::filesystem::path& folder : folders) {
        if (is_regular_file(folder / name, ignored)) return weakly_canonical(absolute(folder / name), ignored);
    }
    return std::nullopt;
}

std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
    std::error_code ignored;
    const std::filesystem::path from = weakly_canonical(folder, ignored);
    const std::filesystem::path to = weakly_canonical(file, ignored);
    const auto [rest, unused] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
    const bool near = !from.empty() && (rest == from.end() || std::distance(from.begin(), rest) > 2);
    return (near ? to.lexically_relative(from) : to).generic_string();
}

}  // namespace lucida::editor
