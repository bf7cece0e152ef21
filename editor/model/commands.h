/// What the menus, the keyboard and dropped things do to the scene. Each is one undo step.
#pragma once

#include "model/factory.h"
#include "model/session.h"

namespace lucida::editor {

/// Where new things go: a point that the user looks at, and the pose of the view.
struct Spot {
    Vec3 point{};
    Matrix view{};
    float distance = 5;
};

class Commands {
public:
    Commands(Session& session, const Catalog& catalog, FilePicker pick_file)
        : m_session(session), m_catalog(catalog), m_pick_file(std::move(pick_file)) {}

    void add(Kind kind, const std::string& type, const Spot& spot);
    void duplicate();
    void remove();
    /// Hides the selection, or shows it if all of it is hidden.
    void toggle_hidden();
    void show_all();
    /// Turns the selected shapes into a group and one instance of it.
    void group();
    void select_all();
    void move_camera(const NodePtr& camera, const Matrix& pose);

    std::string copy() const;
    /// Takes a whole scene or bare objects.
    void paste(const std::string& xml);
    /// Adds a scene's objects, but for its integrator.
    void merge(const ResolvedScene& other, const QString& label);

    /// `material` may be of this scene or from elsewhere. Without shapes, it is only added.
    void assign(const NodePtr& material, std::span<const NodePtr> shapes);
    /// As the colour of a shape's material, or without a shape as the environment.
    void use_image(const std::filesystem::path& file, const NodePtr& shape);
    /// A file that a shape plugin of the same name as its extension reads.
    void add_mesh(const std::filesystem::path& file, const std::string& type);

private:
    NodePtr placed(NodePtr node, const Spot& spot) const;
    void paint(SceneEdit& edit, const Node& material, const NodePtr& texture) const;

    Session& m_session;
    const Catalog& m_catalog;
    FilePicker m_pick_file;
};

}  // namespace lucida::editor
