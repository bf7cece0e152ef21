#include "ui/overlays.h"

#include "preview/pictures.h"
#include "ui/icons.h"
#include "ui/theme.h"

#include <algorithm>
#include <cmath>

namespace lucida::editor {
namespace {

constexpr QColor edge_color{0, 0, 0, 110};

Vec3 unit(int axis) { return {axis == 0 ? 1.0F : 0, axis == 1 ? 1.0F : 0, axis == 2 ? 1.0F : 0}; }

void draw_line(QPainter& painter, const Projection& projection, Vec3 from, Vec3 to) {
    if (const std::optional<QLineF> line = projection.project(from, to)) painter.drawLine(*line);
}

/// With a dark edge, to show on any picture.
template <class Draw>
void outlined(QPainter& painter, QPen pen, Draw draw) {
    pen.setCapStyle(Qt::RoundCap);
    pen.setJoinStyle(Qt::RoundJoin);
    painter.setPen(QPen(edge_color, pen.widthF() + 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    draw();
    painter.setPen(pen);
    draw();
}

}  // namespace

void draw_grid(QPainter& painter, const Projection& projection, Vec3 target) {
    const int up = ground_axis(projection.lens);
    const float reach = ground_reach(projection.lens, target);
    const float cell = std::pow(10.0F, std::round(std::log10(reach / 20)));
    const int cells = static_cast<int>(reach / cell) + 1;
    for (const int across : {(up + 1) % 3, (up + 2) % 3}) {
        const int along = 3 - up - across;
        const double middle = std::round(target[across] / cell);
        for (int step = -cells; step <= cells; ++step) {
            const double number = middle + step;
            QColor color = number == 0 ? axis_color(along) : QColor(150, 154, 162);
            color.setAlpha(number == 0 ? 190 : std::fmod(number, 10) == 0 ? 150 : 70);
            painter.setPen(QPen(color, 0));
            const Vec3 through = unit(across) * (static_cast<float>(number) * cell) + unit(along) * target[along];
            draw_line(painter, projection, through - unit(along) * reach, through + unit(along) * reach);
        }
    }
}

void draw_marker(QPainter& painter, const Projection& projection, const Marker& marker, bool selected) {
    const std::optional<QPointF> at = projection.project(marker.lens.pose.origin);
    if (!at || !projection.frame.adjusted(-200, -200, 200, 200).contains(*at)) return;
    // Light from afar has no place, and would only cover what stands at the origin.
    if (marker.kind == Kind::light && marker.lens.parallel && !selected) return;
    const QColor color = selected ? selection_color : QColor(225, 228, 234);
    const auto lines = marker.lines(projection);
    outlined(painter, QPen(color, 1), [&] {
        for (const auto& [from, to] : lines) draw_line(painter, projection, from, to);
    });
    painter.setPen(selected ? QPen(color, 1.5) : Qt::NoPen);
    painter.setBrush(QColor(24, 25, 28, 200));
    painter.drawEllipse(*at, 12, 12);
    icon(tag_of(marker.kind), Qt::white).paint(&painter, QRect(at->toPoint() - QPoint(8, 8), QSize(16, 16)));
}

void draw_gizmo(QPainter& painter, const Gizmo& gizmo, std::optional<Grip> lit, bool dragging) {
    if (dragging && lit && lit->kind == Grip::Kind::axis) {
        const Vec3 far = gizmo.axis(lit->axis) * (5000 * gizmo.projection.pixel_size(gizmo.pivot));
        painter.setPen(QPen(axis_color(lit->axis), 1));
        draw_line(painter, gizmo.projection, gizmo.pivot - far, gizmo.pivot + far);
    }
    for (const Handle& handle : gizmo.handles()) {
        const bool is_lit = handle.grip == lit;
        if (dragging && !is_lit) continue;
        QColor color = handle.grip.kind == Grip::Kind::view ? QColor(235, 237, 240) : axis_color(handle.grip.axis);
        if (is_lit) color = color.lighter(135);
        outlined(painter, QPen(color, is_lit ? 3.5 : 2.5), [&] { painter.drawPolyline(handle.line); });
        QColor fill = color;
        if (handle.grip.kind != Grip::Kind::axis) fill.setAlpha(is_lit ? 190 : 80);
        painter.setBrush(fill);
        outlined(painter, QPen(color, 1.2), [&] { painter.drawPolygon(handle.area); });
    }
}

QColor ray_color(RayRole role) {
    switch (role) {
        case RayRole::primary:
            return 0xf2f4f8;
        case RayRole::shadow:
            return 0xf5cf4a;
        case RayRole::reflected:
            return 0x53c2ff;
        case RayRole::transmitted:
            return 0x68e08a;
        default:
            return 0xdd8cf5;
    }
}

void draw_rays(QPainter& painter, const Projection& projection, std::span<const InspectedRay> rays, int chosen) {
    for (const InspectedRay& ray : rays) {
        const bool is_chosen = &ray - rays.data() == chosen;
        const float shown_length = ray.length < 1e15F ? ray.length : 400 * projection.pixel_size(ray.origin);
        const Vec3 end = ray.origin + ray.direction * shown_length;
        const QColor color = ray.visibility > 0 ? ray_color(ray.role) : error_color;
        outlined(painter, QPen(color, is_chosen ? 4 : 1.8, ray.role == RayRole::shadow ? Qt::DashLine : Qt::SolidLine),
                 [&] { draw_line(painter, projection, ray.origin, end); });
        const std::optional<QPointF> at = projection.project(end);
        if (!ray.hit || !at) continue;
        painter.setBrush(color);
        outlined(painter, QPen(Qt::white, 1), [&] {
            painter.drawEllipse(*at, 3, 3);
            if (is_chosen)
                draw_line(painter, projection, end, end + ray.hit->normal * (40 * projection.pixel_size(end)));
        });
    }
}

void draw_caption(QPainter& painter, const QRectF& area, Qt::Alignment corner, const QString& text) {
    if (text.isEmpty()) return;
    const int flags = static_cast<int>(corner) | Qt::TextWordWrap;
    const QRectF box = painter.boundingRect(area.adjusted(16, 12, -16, -12), flags, text);
    plate(&painter, box.adjusted(-8, -4, 8, 4), QColor(20, 21, 24), 175);
    painter.setPen(QColor(232, 234, 238));
    painter.drawText(box, flags, text);
}

std::array<Vec3, 6> Compass::directions() const {
    std::array all{unit(0), unit(1), unit(2), -unit(0), -unit(1), -unit(2)};
    std::ranges::sort(all, {}, [this](Vec3 direction) { return -dot(direction, pose.z); });
    return all;
}

QPointF Compass::place(Vec3 direction) const {
    return center - QPointF(dot(direction, pose.x), dot(direction, pose.y)) * 29;
}

void Compass::draw(QPainter& painter) const {
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(20, 21, 24, 90));
    painter.drawEllipse(center, 41, 41);
    for (const Vec3 direction : directions()) {
        const int axis = direction.x != 0 ? 0 : direction.y != 0 ? 1 : 2;
        const bool positive = direction[axis] > 0;
        const QPointF at = place(direction);
        painter.setPen(QPen(axis_color(axis), positive ? 2 : 1));
        if (positive) painter.drawLine(center, at);
        painter.setBrush(axis_color(axis).darker(positive ? 100 : 280));
        painter.drawEllipse(at, positive ? 7.5 : 6, positive ? 7.5 : 6);
        painter.setPen(QColor(20, 21, 24));
        if (positive)
            painter.drawText(QRectF(at - QPointF(9, 9), QSizeF(18, 18)), Qt::AlignCenter, QString(QChar("XYZ"[axis])));
    }
}

std::optional<Vec3> Compass::direction_at(QPointF position) const {
    std::optional<Vec3> nearest;
    for (const Vec3 direction : directions()) {
        if (QLineF(place(direction), position).length() < 10) nearest = direction;
    }
    return nearest;
}

}  // namespace lucida::editor
