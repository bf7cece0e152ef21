/// One undoable step, said in terms of objects and properties and written as the author of each file would.
#pragma once

#include "model/scene_index.h"
#include "model/xml_edit.h"

#include <lucida/scene/write_xml.h>

#include <set>

namespace lucida::editor {

/// An edit that cannot be made; `what()` tells the user why.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Nodes and properties passed in belong to `index`, and describe the text as it was before the step.
class SceneEdit {
public:
    SceneEdit(const Document& document, const SceneIndex& scene) : xml(document), index(scene) {}

    /// A value written as `$name` is changed at its `<default>`.
    void set(const Node& node, const std::string& name, const Value& value);
    /// Writes `property` in place of `old`, which may be null. An object of this scene is referred to, not copied.
    void put(const Node& node, const Property* old, Property property);
    void reset(const Property& property);
    void change_type(const Node& node, const std::string& type, const std::function<bool(const Property&)>& keeps);
    /// Replaces a retired plugin's element by what it is drawn as, which can be edited.
    void convert(const Node& node);

    void set_hidden(const Node& node, bool hidden);
    void rename(const Node& node, const std::string& id);
    void duplicate(const Node& node);
    /// Takes references along; a nested object that others still use moves out and stays.
    void remove(std::span<const NodePtr> nodes);
    /// Adds a copy of an object from elsewhere, under a free id, and returns it. `home` is where its files are found.
    /// Materials and the like that it names, and with `reuse` the object itself, are not added a second time.
    NodePtr add(const NodePtr& node, const ResolvedScene& home = {}, bool reuse = false);

    /// How the file that holds `element` should name `file`.
    std::string file_name(ElementId element, const std::filesystem::path& file) const;

    XmlEdit xml;
    const SceneIndex& index;

private:
    ElementId root() const;
    ElementId element_of(const Origin& origin) const;
    XmlStyle style(ElementId element);
    bool belongs(const Node& node) const;
    std::string free_id(const std::string& wanted);
    void set_text(ElementId element, std::string_view attribute, const std::string& before, const std::string& after,
                  bool list);
    bool set_in_place(const Property& old, const Value& value);
    void set_matrix(const Node& node, const std::string& name, const Matrix& matrix);
    /// Before `element` goes: moves out what others refer to.
    void rescue(ElementId element, ElementId top, const std::set<ElementId>& leaving);
    void rescue(ElementId element);
    const std::vector<ElementId>& referrers(const std::string& id);
    std::shared_ptr<Node> adopt(const Node& node, const ResolvedScene& home);

    std::set<std::string> m_new_ids;
    std::map<std::string, int> m_last_numbers;  ///< By the stem of an id.
    std::set<std::string> m_referred;           ///< Ids that this step writes a `<ref>` to.
    std::map<NodePtr, NodePtr> m_added;         ///< From the original to its copy in this scene.
    std::set<const Node*> m_written;
    std::optional<std::unordered_map<std::string, std::vector<ElementId>>> m_referrers;
};

/// Whether an upgrade made up some of the objects inside it.
bool needs_conversion(const Node& node);

/// A scene of its own that holds these objects, with absolute file names.
std::string clipboard_xml(std::span<const NodePtr> nodes, const ResolvedScene& home);

}  // namespace lucida::editor
