#include "view/manipulator.h"

#include "model/pose.h"

#include <algorithm>
#include <unordered_set>

namespace lucida::editor {

Bounds selection_bounds(const Session& session, const Catalog& catalog, const Scene* scene) {
    std::unordered_set<ElementId> left(session.selection().begin(), session.selection().end());
    Bounds box;
    for (std::size_t index = 0; scene != nullptr && !left.empty() && index < scene->source().objects.size(); ++index) {
        const Node& object = *scene->source().objects[index];
        if (object.kind != Kind::primitive || !left.contains(object.origin.element) || !scene->bounds(index).finite())
            continue;
        box.add(scene->bounds(index));
        left.erase(object.origin.element);
    }
    for (const ElementId element : left) {
        const NodePtr node = session.index().find(element);
        if (!node) continue;
        if (const Placement placement(catalog, node); placement.movable()) box.add(placement.pose().affine().origin);
    }
    return box;
}

void Manipulator::follow_selection(const Scene* scene) {
    if (m_drag) return;
    const Bounds box = selection_bounds(m_session, m_catalog, scene);
    const NodePtr active = m_session.active();
    m_pivot = active && box.finite() && m_session.resolves() ? std::optional(box.center()) : std::nullopt;
    if (!m_pivot) return;
    const Matrix pose = Placement(m_catalog, active).pose();
    const Affine turn = Pose{.degrees = Pose::of(pose).degrees}.matrix().affine();
    m_own_axes = {turn.x, turn.y, turn.z};
    // An object turns about its own origin, unless that lies outside it, as with meshes exported in world space.
    const Vec3 origin = pose.affine().origin;
    const Vec3 excess = abs(origin - box.center()) - box.size() * 0.5F;
    if (m_session.selection().size() == 1 && max_component(excess) <= 0.01F * length(box.size())) m_pivot = origin;
}

std::optional<Gizmo> Manipulator::gizmo(const Projection& projection) const {
    if (!m_pivot) return std::nullopt;
    // Scaling along any other axes than its own would shear an object.
    return Gizmo{projection, tool, *m_pivot, local_axes || tool == Tool::scale ? m_own_axes : Frame{}};
}

void Manipulator::begin(const Projection& projection, Grip grip, QPointF position) {
    cancel();
    const std::optional<Gizmo> shown = gizmo(projection);
    if (!shown) return;
    for (const NodePtr& node : m_session.selected()) m_moving.emplace_back(m_catalog, node);
    m_drag.emplace(*shown, grip, position);
    m_position = position;
    m_typed.clear();
    m_session.begin_gesture();
}

void Manipulator::drag_to(QPointF position, bool snap) {
    m_position = position;
    m_snap = snap;
    apply();
}

void Manipulator::constrain(Grip grip) {
    if (!m_drag) return;
    if (tool == Tool::rotate) grip.kind = Grip::Kind::axis;
    m_drag->grip = m_drag->grip == grip ? Grip{} : grip;
    apply();
}

void Manipulator::type(QChar key) {
    if (key == '\b') {
        m_typed.chop(1);
    } else if (key == '-') {
        m_typed = m_typed.startsWith('-') ? m_typed.mid(1) : '-' + m_typed;
    } else {
        m_typed += key == ',' ? '.' : key;
    }
    apply();
}

void Manipulator::apply() {
    if (!m_drag) return;
    bool exact = false;
    const double amount = m_typed.toDouble(&exact);
    const Matrix change = exact ? m_drag->by(amount) : m_drag->to(m_position, m_snap);
    if (!change.finite()) return;
    m_pivot = narrow(apply_to_point(change, wide(m_drag->gizmo.pivot)));
    const QString label = tool == Tool::move     ? QObject::tr("Move")
                          : tool == Tool::rotate ? QObject::tr("Rotate")
                                                 : QObject::tr("Scale");
    m_session.edit(label, [&](SceneEdit& edit) {
        for (const Placement& placement : m_moving) placement.move(edit, change);
    });
}

void Manipulator::finish() {
    m_drag.reset();
    m_moving.clear();
    m_session.end_gesture();
}

void Manipulator::cancel() {
    if (!m_drag) return;
    m_pivot = m_drag->gizmo.pivot;
    m_session.cancel_gesture();
    finish();
}

}  // namespace lucida::editor
