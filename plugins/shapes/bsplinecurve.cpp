#include "curve_piece.h"

#include <cmath>

namespace lucida {

/// A straight piece that shades with the spline's own tangents, so that the joints don't show.
struct SplinePiece {
    CurvePiece hull;
    ControlPoint from_rate;  ///< The unit tangent, and the radius's growth along it.
    ControlPoint to_rate;
    Flag open_from;
    Flag open_to;

    Bounds bounds() const { return hull.bounds(); }

    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const float t = hull.intersect(ray).t;
        const float along = hull.touching(dot(ray.at(t) - hull.from.position, hull.axis()));
        const float within = min(open_from ? along : 0, open_to ? hull.span() - along : 0);
        return {within >= 0 ? t : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        SurfacePoint point = hull.surface(ray, hit);
        const float share = hull.share_at(point.position - hull.from.position);
        const Vec3 tangent = lerp(from_rate.position, to_rate.position, share);
        const float lean = dot(point.normal, tangent) + lerp(from_rate.radius, to_rate.radius, share);
        const Vec3 tilt = tangent * clamp(lean, -0.2F, 0.2F);
        point.normal = normalize(point.normal - tilt);
        // A ray that grazes the smooth surface dips toward the straight one, so it starts higher.
        point.error += length(tilt) * min(hull.span(), hull.from.radius) / 2;
        return point;
    }
};

/// One span of a uniform cubic B-spline.
struct Span {
    std::span<const ControlPoint> points;

    ControlPoint blend(const std::array<float, 4>& weights) const {
        ControlPoint sum;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            sum = {sum.position + points[i].position * weights[i], sum.radius + points[i].radius * weights[i]};
        }
        return sum;
    }

    ControlPoint at(float t) const {
        const float s = 1 - t;
        const auto inner = [](float x) { return polynomial(x, 4.0F, 0.0F, -6.0F, 3.0F) / 6; };
        return blend({s * s * s / 6, inner(t), inner(s), t * t * t / 6});
    }

    ControlPoint rate(float t) const {
        const float s = 1 - t;
        const ControlPoint change = blend({-s * s / 2, t * (1.5F * t - 2), -s * (1.5F * s - 2), t * t / 2});
        const float speed = max(length(change.position), 1e-18F);
        return {change.position / speed, clamp(change.radius / speed, -1.0F, 1.0F)};
    }

    /// Enough to stay within a fiftieth of the radius of the spline, or within a thousandth of the span's length.
    int piece_count() const {
        const auto size = [](ControlPoint p) { return length(p.position) + abs(p.radius); };
        const float bend = max(size(blend({1, -2, 1, 0})), size(blend({0, 1, -2, 1})));
        const float tolerance = max(at(0.5F).radius / 50, length(at(1).position - at(0).position) / 1000);
        return static_cast<int>(clamp(std::ceil(sqrt(bend / (8 * tolerance))), 1.0F, 16.0F));
    }
};

struct BSplineCurve : CurveFile {
    static void describe(Description<BSplineCurve>& about) {
        about.summary("Smooth strands along cubic B-splines, with open ends. For hair, grass and wires.");
        CurveFile::describe(about);
    }

    std::vector<SplinePiece> pieces(Setup& setup) const {
        std::vector<SplinePiece> result;
        for_each_segment(setup, 4, [&](const Strand& strand, std::size_t first, float v_from, float v_to) {
            const Span span{std::span(strand).subspan(first, 4)};
            const int count = span.piece_count();
            for (int i = 0; i < count; ++i) {
                const float a = static_cast<float>(i) / static_cast<float>(count);
                const float b = static_cast<float>(i + 1) / static_cast<float>(count);
                result.push_back({.hull = {span.at(a), span.at(b), lerp(v_from, v_to, a), lerp(v_from, v_to, b)},
                                  .from_rate = span.rate(a),
                                  .to_rate = span.rate(b),
                                  .open_from = first == 0 && i == 0,
                                  .open_to = first + 4 == strand.size() && i + 1 == count});
            }
        });
        return result;
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::BSplineCurve, "bsplinecurve")
