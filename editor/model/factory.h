/// New objects that can be rendered at once: what a plugin requires is filled in.
#pragma once

#include "model/catalog.h"
#include "model/session.h"

namespace lucida::editor {

/// Asks the user for the file of a parameter. Empty if they decline.
using FilePicker = std::function<std::filesystem::path(const Parameter&)>;

struct Factory {
    /// Null if a file was declined, or after a warning through `session`. File names are absolute.
    NodePtr try_make(Kind kind, const std::string& type, Session& session) const;

    /// Gives `node` the type of `fresh`, and keeps what that type takes. A material becomes the inside of a wrapper.
    void retype(SceneEdit& edit, const Node& node, const Node& fresh) const;

    const Catalog& catalog;
    const SceneIndex& index;
    FilePicker pick_file{};

private:
    NodePtr make(Kind kind, const std::string& type) const;
    NodePtr stand_in(const Parameter& slot) const;
};

NodePtr make_node(Kind kind, std::string type, std::vector<Property> properties = {});
/// Fills a slot of `owner` with a new object, or with a reference to one of the scene.
void nest(SceneEdit& edit, const Catalog& catalog, const Node& owner, const Parameter& slot, const Property* old,
          const NodePtr& child);

}  // namespace lucida::editor
