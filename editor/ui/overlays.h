/// What the viewport draws over the traced picture.
#pragma once

#include "view/gizmo.h"
#include "view/markers.h"

#include <lucida/render/inspection.h>

#include <QPainter>

namespace lucida::editor {

/// Draws on a layer of its own, which `Surfaces::ground` then masks.
void draw_grid(QPainter& painter, const Projection& projection, Vec3 target);
void draw_marker(QPainter& painter, const Projection& projection, const Marker& marker, bool selected);
/// While `dragging`, only the lit handle, with its axis right across the view.
void draw_gizmo(QPainter& painter, const Gizmo& gizmo, std::optional<Grip> lit, bool dragging);
/// `chosen` indexes the ray that stands out, or is -1.
void draw_rays(QPainter& painter, const Projection& projection, std::span<const InspectedRay> rays, int chosen);
void draw_caption(QPainter& painter, const QRectF& area, Qt::Alignment corner, const QString& text);
QColor ray_color(RayRole role);

/// The six directions, as buttons in a corner.
struct Compass {
    QPointF center;
    Affine pose;

    void draw(QPainter& painter) const;
    std::optional<Vec3> direction_at(QPointF position) const;

private:
    /// From the farthest to the nearest.
    std::array<Vec3, 6> directions() const;
    QPointF place(Vec3 direction) const;
};

}  // namespace lucida::editor
