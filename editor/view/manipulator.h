/// Carries a drag of the gizmo into the document, as one undo step.
#pragma once

#include "model/placement.h"
#include "model/session.h"
#include "view/gizmo.h"

#include <lucida/scene/scene.h>

namespace lucida::editor {

/// The box of the selected objects, as the last built scene has them.
Bounds selection_bounds(const Session& session, const Catalog& catalog, const Scene* scene);

class Manipulator {
public:
    Manipulator(Session& session, const Catalog& catalog) : m_session(session), m_catalog(catalog) {}

    /// Finds the pivot and axes anew. `scene` may be null.
    void follow_selection(const Scene* scene);
    /// Nothing if no selected object can be moved.
    std::optional<Gizmo> gizmo(const Projection& projection) const;

    void begin(const Projection& projection, Grip grip, QPointF position);
    void drag_to(QPointF position, bool snap);
    /// Holds the drag to an axis or to the plane across it; the same again frees it.
    void constrain(Grip grip);
    /// A digit, sign or point of an exact amount; '\b' takes one back.
    void type(QChar key);
    void finish();
    void cancel();
    const std::optional<GizmoDrag>& drag() const { return m_drag; }

    Tool tool = Tool::move;
    bool local_axes = false;

private:
    void apply();

    Session& m_session;
    const Catalog& m_catalog;
    std::optional<Vec3> m_pivot;
    Frame m_own_axes;
    std::optional<GizmoDrag> m_drag;
    std::vector<Placement> m_moving;
    QPointF m_position;
    bool m_snap = false;
    QString m_typed;
};

}  // namespace lucida::editor
