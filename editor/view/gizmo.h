/// The handles that move, turn and scale the selection: where they are on the screen, and what dragging one does.
#pragma once

#include "view/projection.h"

#include <QPolygonF>
#include <QString>

#include <vector>

namespace lucida::editor {

enum class Tool { move, rotate, scale };

struct Grip {
    /// `view` moves in the picture's plane, turns about the line of sight, or scales evenly.
    enum class Kind { axis, plane, view };
    Kind kind = Kind::view;
    int axis = 0;  ///< For a plane, its normal.

    friend bool operator==(Grip, Grip) = default;
};

struct Handle {
    Grip grip;
    QPolygonF line{};
    QPolygonF area{};
};

struct Gizmo {
    static constexpr float radius = 90;  ///< In pixels.

    Projection projection;
    Tool tool = Tool::move;
    Vec3 pivot{};
    Frame axes{};

    Vec3 axis(int index) const { return index == 0 ? axes.x : index == 1 ? axes.y : axes.z; }
    /// Without those that are seen end on, which could not be dragged well.
    std::vector<Handle> handles() const;
    std::optional<Grip> grip_at(QPointF position) const;
};

class GizmoDrag {
public:
    GizmoDrag(const Gizmo& shown, Grip held, QPointF start) : gizmo(shown), grip(held), m_start(start), m_last(start) {}

    /// The change to the world since the start. Snapping steps by a tenth of a grid cell or so, 15 degrees, or 0.1.
    Matrix to(QPointF position, bool snap);
    /// The change for a typed distance, angle in degrees or factor.
    Matrix by(double amount);
    const QString& readout() const { return m_readout; }

    Gizmo gizmo;
    Grip grip;

private:
    Vec3 offset_to(QPointF position) const;
    Matrix moved(const Vec3d& along_axes);
    Matrix about_pivot(const Matrix& change) const;

    QPointF m_start;
    QPointF m_last;
    double m_turned = 0;  ///< Degrees, counter-clockwise on the screen; it may pass a full turn.
    QString m_readout;
};

}  // namespace lucida::editor
