#include "cone_math.h"

#include <lucida/primitive.h>

namespace lucida {

struct Cone {
    enum Part : uint32_t { side, base, top };

    Vec3 p0{0, 0, 0};
    Vec3 p1{0, 0, 1};
    float radius = 1;
    float top_radius = 0;
    Frame frame;
    float height = 1;
    static constexpr bool solid = true;

    static void describe(Description<Cone>& about) {
        about.summary("A solid cone, which may be cut short. With equal radii it is a cylinder with closed ends.");
        about.position(&Cone::p0, "p0", "The middle of the base");
        about.position(&Cone::p1, "p1", "The tip, or the middle of the top");
        about.value(&Cone::radius, "radius", "The radius at p0").at_least(0);
        about.value(&Cone::top_radius, "top_radius", "The radius at p1").at_least(0);
    }

    void prepare(Setup& setup) {
        height = length(p1 - p0);
        if (!(height > 0)) setup.fail("p1", "p0 and p1 must differ");
        frame = Frame::about((p1 - p0) / height);
    }

    Bounds bounds() const { return bounds_of_rings(frame, p0, radius, p1, top_radius); }
    LUCIDA_KERNEL float slant() const { return sqrt(square(height) + square(radius - top_radius)); }
    LUCIDA_KERNEL float area() const {
        return pi * (square(radius) + square(top_radius) + (radius + top_radius) * slant());
    }

    /// Overlaps the passage through the endless cone with that between the ends, which leaves no gap at the rims.
    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const Vec3 o = frame.to_local(ray.origin - p0);
        const Vec3 d = frame.to_local(ray.direction);
        const Passage cone = through_cone(o, d, radius, (top_radius - radius) / height, height);
        const float at_base = -o.z / d.z;
        const float at_top = (height - o.z) / d.z;
        const float enter = max(min(at_base, at_top), cone.enter);
        const float leave = min(max(at_base, at_top), cone.leave);
        const float t = enter > ray.t_min ? enter : leave;
        return {min(leave - enter, min(t - ray.t_min, ray.t_max - t)) > 0 ? t : infinity,
                (t == at_base ? base : side) | (t == at_top ? top : side)};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 p = frame.to_local(ray.origin - p0 + ray.direction * hit.t);
        const float out = sqrt(square(p.x) + square(p.y));
        const Vec2 outward{out > 0 ? p.x / out : 1, p.y / max(out, 1e-30F)};
        const float up_side = ((out - radius) * (top_radius - radius) + p.z * height) / square(slant());
        const float share = hit.part == side ? up_side : out / max(hit.part == base ? radius : top_radius, 1e-30F);
        return point(hit.part, outward, clamp(share, 0.0F, 1.0F));
    }

    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const {
        const float side_area = (radius + top_radius) * slant();
        const float on_ends = random.x * area() * inv_pi - side_area;
        const float on_top = on_ends - square(radius);
        const float u = on_ends / side_area + 1;
        // Solves for the height below which the share u of the side lies.
        const float ring = safe_sqrt(lerp(square(radius), square(top_radius), u));
        const float up_side = u * (radius + top_radius) / max(radius + ring, 1e-30F);
        const float on_cap = safe_sqrt(on_top < 0 ? on_ends / square(radius) : on_top / square(top_radius));
        const SinCos turn = sincos(2 * pi * random.y);
        const uint32_t cap = on_top < 0 ? base : top;
        return point(on_ends < 0 ? side : cap, {turn.cos, turn.sin}, clamp(on_ends < 0 ? up_side : on_cap, 0.0F, 1.0F));
    }

    /// `share` runs up the side, and outward on the ends.
    LUCIDA_KERNEL SurfacePoint point(uint32_t part, Vec2 outward, float share) const {
        const Vec3 out = frame.to_world({outward.x, outward.y, 0});
        const float is_side = part == side ? 1 : 0;
        const float is_top = part == top ? 1 : 0;
        const float widening = part == side ? top_radius - radius : lerp(radius, top_radius, is_top);
        const float ring = radius * is_side + widening * share;
        const float lean = part == side ? -widening / slant() : 2 * is_top - 1;
        const Vec3 normal = out * (is_side * height / slant()) + frame.z * lean;
        return {.position = p0 + (out * ring + frame.z * (height * (is_side * share + is_top))),
                .error = rounding_error * (32 * (radius + top_radius + height) + 4 * dot(abs(normal), abs(p0))),
                .normal = normal,
                .uv = {azimuth_share(outward.x, outward.y), share},
                .dpdu = cross(frame.z, out) * (2 * pi * ring),
                .dpdv = out * widening + frame.z * (height * is_side)};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Cone, "cone")
