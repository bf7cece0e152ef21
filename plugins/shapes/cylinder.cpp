#include "cone_math.h"

#include <lucida/primitive.h>

namespace lucida {

struct Cylinder {
    Vec3 p0{0, 0, 0};
    Vec3 p1{0, 0, 1};
    float radius = 1;
    Frame frame;
    float height = 1;

    static void describe(Description<Cylinder>& about) {
        about.summary("An exact tube with open ends. For closed ends, use a cone with equal radii.");
        about.position(&Cylinder::p0, "p0", "The middle of one end");
        about.position(&Cylinder::p1, "p1", "The middle of the other");
        about.value(&Cylinder::radius, "radius", "Its radius").at_least(0);
    }

    void prepare(Setup& setup) {
        height = length(p1 - p0);
        if (!(height > 0)) setup.fail("p1", "p0 and p1 must differ");
        frame = Frame::about((p1 - p0) / height);
    }

    Bounds bounds() const { return bounds_of_rings(frame, p0, radius, p1, radius); }
    LUCIDA_KERNEL float area() const { return 2 * pi * radius * height; }

    /// Measures from the ray's closest approach to the axis, which stays exact far away.
    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const Vec3 o = frame.to_local(ray.origin - p0);
        const Vec3 d = frame.to_local(ray.direction);
        const float per_length = 1 / (square(d.x) + square(d.y));
        const float closest = -(o.x * d.x + o.y * d.y) * per_length;
        const float room = square(radius) - square(o.x + d.x * closest) - square(o.y + d.y * closest);
        const float half_chord = safe_sqrt(room * per_length);
        const auto kept = [&](float t) LUCIDA_LAMBDA {
            const float z = o.z + d.z * t;
            return min(z, height - z) >= 0 && ray.holds(t) ? t : infinity;
        };
        return {room > 0 ? min(kept(closest - half_chord), kept(closest + half_chord)) : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 p = frame.to_local(ray.origin - p0 + ray.direction * hit.t);
        return point(normalize({p.x, p.y, 0}), clamp(p.z, 0.0F, height));
    }

    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const {
        const SinCos turn = sincos(2 * pi * random.y);
        return point({turn.cos, turn.sin, 0}, random.x * height);
    }

    LUCIDA_KERNEL SurfacePoint point(Vec3 outward, float z) const {
        const Vec3 normal = frame.to_world(outward);
        return {.position = p0 + (normal * radius + frame.z * z),
                .error = rounding_error * (32 * radius + 16 * z + 4 * dot(abs(normal), abs(p0))),
                .normal = normal,
                .uv = {azimuth_share(outward.x, outward.y), z / height},
                .dpdu = cross(frame.z, normal) * (2 * pi * radius),
                .dpdv = p1 - p0};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Cylinder, "cylinder")
