#include "view/projection.h"

#include <algorithm>

namespace lucida::editor {
namespace {

QPointF on_screen(const Projection& projection, Vec3 local) {
    const Lens& lens = projection.lens;
    const double scale = projection.frame.height() / 2 / (lens.half_height * (lens.parallel ? 1 : local.z));
    return projection.frame.center() - QPointF(local.x, local.y) * scale;
}

}  // namespace

std::optional<Vec3> Line::meet(Vec3 point, Vec3 normal) const {
    const float approach = dot(direction, normal);
    if (abs(approach) < 1e-3F) return std::nullopt;
    const float distance = dot(point - origin, normal) / approach;
    return distance > 0 ? std::optional(at(distance)) : std::nullopt;
}

std::optional<QPointF> Projection::project(Vec3 point) const {
    const Vec3 local = lens.pose.inverse_point(point);
    if (!(local.z > 1e-4F * length(local))) return std::nullopt;
    return on_screen(*this, local);
}

std::optional<QLineF> Projection::project(Vec3 from, Vec3 to) const {
    const Vec3 a = lens.pose.inverse_point(from);
    const Vec3 b = lens.pose.inverse_point(to);
    // Clipped to a pyramid some frames wide, since QPainter is slow on lines that end far away.
    const float reach = 4 * lens.half_height * static_cast<float>(std::max(1.0, frame.width() / frame.height()));
    const auto margin = [&](Vec3 p, Vec2 side) {
        return reach * (lens.parallel ? 1 : p.z) - side.x * p.x - side.y * p.y;
    };
    float enter = 0;
    float leave = 1;
    for (const Vec2 side : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
        const float start = margin(a, side);
        const float end = margin(b, side);
        if (start < 0 && end < 0) return std::nullopt;
        if (start < 0) enter = max(enter, start / (start - end));
        if (end < 0) leave = min(leave, start / (start - end));
    }
    const Vec3 first = lerp(a, b, enter);
    const Vec3 last = lerp(a, b, leave);
    if (!(enter < leave) || !(lens.parallel || min(first.z, last.z) > 0)) return std::nullopt;
    return QLineF(on_screen(*this, first), on_screen(*this, last));
}

Line Projection::ray(QPointF position) const {
    const QPointF offset = (frame.center() - position) * (2 * lens.half_height / frame.height());
    const Vec3 across{static_cast<float>(offset.x()), static_cast<float>(offset.y()), 0};
    if (lens.parallel) return {lens.pose.point(across), lens.pose.z};
    return {lens.pose.origin, normalize(lens.pose.vector(across) + lens.pose.z)};
}

float Projection::pixel_size(Vec3 point) const {
    const float depth = lens.parallel ? 1 : abs(lens.pose.inverse_point(point).z);
    return 2 * lens.half_height * depth / static_cast<float>(frame.height());
}

}  // namespace lucida::editor
