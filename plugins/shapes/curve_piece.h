/// What the curve shapes are made of.
#pragma once

#include "cone_math.h"
#include "mesh_file.h"

#include <cmath>

namespace lucida {

/// The hull of two spheres. Only its outside is hit, so the parts that lie within its neighbours never show.
struct CurvePiece {
    ControlPoint from;
    ControlPoint to;
    float v_from = 0;
    float v_to = 0;

    Bounds bounds() const {
        Bounds box = Bounds::around(from.position, from.radius);
        box.add(Bounds::around(to.position, to.radius));
        return box;
    }

    LUCIDA_KERNEL float span() const { return max(length(to.position - from.position), 1e-18F); }
    LUCIDA_KERNEL Vec3 axis() const { return (to.position - from.position) / span(); }
    /// Short of 1, where one sphere would swallow the other.
    LUCIDA_KERNEL float slope() const { return clamp((to.radius - from.radius) / span(), -0.9999F, 0.9999F); }

    /// How far along the axis the sphere stands that touches the side at the height z.
    LUCIDA_KERNEL float touching(float z) const { return (z + slope() * from.radius) / (1 - square(slope())); }

    LUCIDA_KERNEL float enter_side(const Segment& ray) const {
        const Frame frame = Frame::about(axis());
        const Vec3 o = frame.to_local(ray.origin - from.position);
        const Vec3 d = frame.to_local(ray.direction);
        const float secant = 1 / sqrt(1 - square(slope()));
        const float t = through_cone(o, d, from.radius * secant, slope() * secant, span()).enter;
        const float along = touching(o.z + d.z * t);
        return min(along, span() - along) >= 0 ? t : infinity;
    }

    LUCIDA_KERNEL static float enter_sphere(const Segment& ray, ControlPoint sphere) {
        const Vec3 offset = ray.origin - sphere.position;
        const float closest = -dot(offset, ray.direction) / length_squared(ray.direction);
        const float room = square(sphere.radius) - length_squared(offset + ray.direction * closest);
        return room > 0 ? closest - safe_sqrt(room / length_squared(ray.direction)) : infinity;
    }

    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const float t = min(enter_side(ray), min(enter_sphere(ray, from), enter_sphere(ray, to)));
        return {ray.holds(t) ? t : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 p = ray.origin - from.position + ray.direction * hit.t;
        const float share = share_at(p);
        return point(share, normalize(p - (to.position - from.position) * share), axis());
    }

    /// From 0 to 1 along the piece, for a point on it, measured from its start.
    LUCIDA_KERNEL float share_at(Vec3 p) const { return clamp(touching(dot(p, axis())) / span(), 0.0F, 1.0F); }

    /// u runs around the tangent, from the direction that is level in z.
    LUCIDA_KERNEL SurfacePoint point(float share, Vec3 normal, Vec3 tangent) const {
        const float radius = lerp(from.radius, to.radius, share);
        const Frame frame = Frame::about(tangent, {-tangent.y, tangent.x, 0});
        return {.position = from.position + ((to.position - from.position) * share + normal * radius),
                .error = rounding_error * (32 * (span() + radius) + 4 * dot(abs(normal), abs(from.position))),
                .normal = normal,
                .uv = {azimuth_share(dot(normal, frame.x), dot(normal, frame.y)), lerp(v_from, v_to, share)},
                .dpdu = cross(tangent, normal) * (2 * pi * radius),
                .dpdv = (tangent - normal * dot(tangent, normal)) * (span() / max(v_to - v_from, 1e-9F))};
    }
};

struct CurveFile {
    std::string_view filename;
    Affine radius_space;

    template <class T>
    static void describe(Description<T>& about) {
        about.path(&T::filename, "filename", "Lines of x y z radius, with an empty line after each strand");
        about
            .value(&T::radius_space, "radius_space",
                   "Radii count after this; by default to_world, which so spares them")
            .defaults_to("to_world");
    }

    /// Calls `add(strand, first, v_from, v_to)` for each run of `order` points. v counts through the whole file.
    template <class Add>
    void for_each_segment(const Setup& setup, std::size_t order, Add add) const {
        auto strands = read_file<std::vector<Strand>>(
            setup, filename, [&](std::string_view bytes) { return read_strands(bytes, order); });
        const float scale = std::cbrt(abs(radius_space.determinant()));
        if (!(scale > 0)) setup.fail("radius_space", "the transform flattens the curves to nothing");
        for (Strand& strand : strands) {
            for (ControlPoint& point : strand) point.radius /= scale;
        }
        std::size_t total = 0;
        for (const Strand& strand : strands) total += strand.size() - order + 1;
        const auto v_at = [&](std::size_t segment) { return static_cast<float>(segment) / static_cast<float>(total); };
        std::size_t done = 0;
        for (const Strand& strand : strands) {
            for (std::size_t i = 0; i + order <= strand.size(); ++i, ++done) add(strand, i, v_at(done), v_at(done + 1));
        }
    }
};

}  // namespace lucida
