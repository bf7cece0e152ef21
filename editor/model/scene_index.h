/// A resolved scene whose objects, nested ones too, can be found by element or id.
#pragma once

#include <lucida/scene/node.h>

#include <optional>
#include <unordered_map>

namespace lucida::editor {

class SceneIndex {
public:
    explicit SceneIndex(ResolvedScene resolved = {});

    const ResolvedScene& scene() const { return *m_scene; }
    /// For other threads.
    const std::shared_ptr<const ResolvedScene>& shared() const { return m_scene; }
    /// Null if there is none.
    NodePtr find(ElementId element) const;
    NodePtr find_id(std::string_view id) const;
    /// The objects of one kind directly inside `<scene>`.
    std::vector<NodePtr> top_level(Kind kind) const;

private:
    void add(const NodePtr& node);

    std::shared_ptr<const ResolvedScene> m_scene;
    std::vector<const NodePtr*> m_by_element;
    mutable std::unordered_map<std::string_view, const NodePtr*> m_by_id;  ///< Filled on first use.
};

/// Whether objects of this kind stand somewhere in space.
constexpr bool is_placed(Kind kind) { return kind == Kind::primitive || kind == Kind::light || kind == Kind::camera; }

constexpr bool can_hide(Kind kind) { return kind == Kind::primitive || kind == Kind::light; }

/// The object that a property holds, or null.
NodePtr nested(const Property* property);
/// The first property that holds an object of this kind, or null.
const Property* find_child(const Node& node, Kind kind);
/// Its id, or else its file's name or its type.
std::string display_name(const Node& node);

/// The existing file that `name`, written in the file at `origin`, stands for.
std::optional<std::filesystem::path> locate_file(std::string name, const Origin& origin, const ResolvedScene& scene);
/// How a scene in `folder` should name a file: relatively, unless the two share no more than a top folder.
std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace lucida::editor
