#include "view/gizmo.h"

#include "model/pose.h"

#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lucida::editor {
namespace {

constexpr double grip_reach = 8;

double norm(QPointF v) { return std::hypot(v.x(), v.y()); }

double distance_to(const QPolygonF& line, QPointF point) {
    double least = 1e9;
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QPointF span = line[i] - line[i - 1];
        const double along = QPointF::dotProduct(point - line[i - 1], span) / (QPointF::dotProduct(span, span) + 1e-9);
        least = std::min(least, norm(line[i - 1] + span * std::clamp(along, 0.0, 1.0) - point));
    }
    return least;
}

QPolygonF circle(QPointF center, double radius) {
    QPainterPath path;
    path.addEllipse(center, radius, radius);
    return path.toFillPolygon();
}

double stepped(double number, double step) { return std::round(number / step) * step + 0.0; }

}  // namespace

std::vector<Handle> Gizmo::handles() const {
    const std::optional<QPointF> center = projection.project(pivot);
    if (!center) return {};
    const float size = radius * projection.pixel_size(pivot);
    const Vec3 sight = projection.ray(*center).direction;
    const auto at = [&](Vec3 offset) { return projection.project(pivot + offset * size).value_or(*center); };
    std::vector<Handle> all;
    all.push_back(tool == Tool::rotate ? Handle{{}, circle(*center, radius * 1.15)}
                                       : Handle{{}, {}, circle(*center, 9)});
    for (int index = 0; index < 3; ++index) {
        const Vec3 u = axis((index + 1) % 3);
        const Vec3 v = axis((index + 2) % 3);
        const float facing = abs(dot(axis(index), sight));
        if (tool == Tool::rotate) {
            // The half that faces the viewer, or all of a ring seen flat.
            const float nearest = std::atan2(-dot(v, sight), -dot(u, sight));
            const float half_span = std::numbers::pi_v<float> * (facing > 0.95F ? 1 : 0.55F);
            QPolygonF ring;
            for (int step = -24; step <= 24; ++step) {
                const float angle = nearest + half_span * static_cast<float>(step) / 24;
                ring << at(u * std::cos(angle) + v * std::sin(angle));
            }
            all.push_back({{Grip::Kind::axis, index}, ring});
            continue;
        }
        if (facing < 0.98F) {
            const QPointF tip = at(axis(index));
            const QPointF along = (tip - *center) / std::max(norm(tip - *center), 1e-6);
            const QPointF side = QPointF(-along.y(), along.x()) * 5;
            const QPolygonF head = tool == Tool::move ? QPolygonF{tip + side, tip + along * 15, tip - side}
                                                      : QPolygonF{tip + side, tip + side + along * 10,
                                                                  tip - side + along * 10, tip - side};
            all.push_back({{Grip::Kind::axis, index}, {at(axis(index) * 0.2F), tip}, head});
        }
        if (facing > 0.25F) {
            const auto corner = [&](float a, float b) { return at(u * a + v * b); };
            all.push_back({{Grip::Kind::plane, index},
                           {},
                           {corner(0.36F, 0.36F), corner(0.54F, 0.36F), corner(0.54F, 0.54F), corner(0.36F, 0.54F)}});
        }
    }
    return all;
}

std::optional<Grip> Gizmo::grip_at(QPointF position) const {
    std::optional<Grip> nearest;
    double least = grip_reach;
    for (const Handle& handle : handles()) {
        const bool inside = handle.area.containsPoint(position, Qt::OddEvenFill);
        const double distance =
            inside ? 0 : std::min(distance_to(handle.line, position), distance_to(handle.area, position) + 4);
        if (distance < least) {
            least = distance;
            nearest = handle.grip;
        }
    }
    return nearest;
}

Vec3 GizmoDrag::offset_to(QPointF position) const {
    const Vec3 axis = gizmo.axis(grip.axis);
    const Line first = gizmo.projection.ray(m_start);
    Vec3 normal = grip.kind == Grip::Kind::plane ? axis : gizmo.projection.lens.pose.z;
    // Along an axis, the plane through it that faces the viewer most.
    if (grip.kind == Grip::Kind::axis) normal = normalize(first.direction - axis * dot(first.direction, axis));
    const std::optional<Vec3> from = first.meet(gizmo.pivot, normal);
    const std::optional<Vec3> to = gizmo.projection.ray(position).meet(gizmo.pivot, normal);
    if (!from || !to) return {};
    return grip.kind == Grip::Kind::axis ? axis * dot(*to - *from, axis) : *to - *from;
}

Matrix GizmoDrag::to(QPointF position, bool snap) {
    const QPointF center = gizmo.projection.project(gizmo.pivot).value_or(gizmo.projection.frame.center());
    if (gizmo.tool == Tool::move) {
        // Even without snapping, digits finer than a pixel would only clutter the file.
        const double pixels = gizmo.projection.pixel_size(gizmo.pivot) * (snap ? 80 : 1);
        const double step = std::pow(10.0, std::floor(std::log10(std::max(pixels, 1e-30))));
        Vec3d along = wide(gizmo.axes.to_local(offset_to(position)));
        for (double& distance : along) distance = stepped(distance, step);
        return moved(along);
    }
    if (gizmo.tool == Tool::rotate) {
        m_turned += std::remainder(QLineF(center, m_last).angleTo(QLineF(center, position)), 360);
        m_last = position;
        const bool away =
            grip.kind != Grip::Kind::view && dot(gizmo.axis(grip.axis), gizmo.projection.ray(center).direction) > 0;
        return by(stepped(away ? -m_turned : m_turned, snap ? 15 : 0.1));
    }
    const QPointF arm = m_start - center;
    // From the middle there is no arm to stretch, so right is larger and left smaller.
    const double factor = norm(arm) < 2 * grip_reach ? std::exp2((position - m_start).x() / Gizmo::radius)
                                                     : norm(position - center) / norm(arm);
    const double step = snap ? 0.1 : 0.01;
    return by(std::max(step, stepped(factor, step)));
}

Matrix GizmoDrag::by(double amount) {
    if (gizmo.tool == Tool::rotate) {
        m_readout = QString::number(amount) + QChar(0xB0);
        const Vec3 axis = grip.kind == Grip::Kind::view ? -gizmo.projection.lens.pose.z : gizmo.axis(grip.axis);
        return about_pivot(Matrix::rotation(wide(axis), amount));
    }
    Vec3d parts{};
    if (gizmo.tool == Tool::move) {
        parts[grip.kind == Grip::Kind::plane ? (grip.axis + 1) % 3 : grip.axis] = amount;
        return moved(parts);
    }
    for (int index = 0; index < 3; ++index) {
        const bool scaled = grip.kind == Grip::Kind::view || (index == grip.axis) == (grip.kind == Grip::Kind::axis);
        parts[index] = scaled && amount != 0 ? amount : 1;
    }
    m_readout = QChar(0xD7) + QString::number(amount);
    const Matrix basis = Matrix::from({gizmo.axes.x, gizmo.axes.y, gizmo.axes.z, {}});
    return about_pivot(basis * Matrix::scaling(parts) * basis.inverse());
}

Matrix GizmoDrag::moved(const Vec3d& along_axes) {
    m_readout = QString("X %1   Y %2   Z %3").arg(along_axes[0]).arg(along_axes[1]).arg(along_axes[2]);
    return Matrix::translation(
        apply_to_vector(Matrix::from({gizmo.axes.x, gizmo.axes.y, gizmo.axes.z, {}}), along_axes));
}

Matrix GizmoDrag::about_pivot(const Matrix& change) const {
    return Matrix::translation(wide(gizmo.pivot)) * change * Matrix::translation(wide(-gizmo.pivot));
}

}  // namespace lucida::editor
