#include <lucida/primitive.h>

namespace lucida {

struct Sphere {
    Vec3 center;
    float radius = 1;
    static constexpr bool solid = true;

    static void describe(Description<Sphere>& about) {
        about.summary("An exact sphere.");
        about.position(&Sphere::center, "center", "Its middle");
        about.value(&Sphere::radius, "radius", "Its radius").at_least(0);
    }

    Bounds bounds() const { return Bounds::around(center, radius); }
    LUCIDA_KERNEL float area() const { return 4 * pi * square(radius); }

    /// Measures from the ray's closest approach, which stays exact far away (Haines et al., Ray Tracing Gems, 7).
    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const Vec3 offset = ray.origin - center;
        const float per_length = 1 / length_squared(ray.direction);
        const float closest = -dot(offset, ray.direction) * per_length;
        const float room = square(radius) - length_squared(offset + ray.direction * closest);
        const float half_chord = safe_sqrt(room * per_length);
        const float t = closest - half_chord > ray.t_min ? closest - half_chord : closest + half_chord;
        return {room > 0 && ray.holds(t) ? t : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        return point(normalize(ray.origin - center + ray.direction * hit.t));
    }

    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const { return point(uniform_sphere(random)); }

    /// Uniform over the cone in which `from` sees the sphere.
    LUCIDA_KERNEL AreaSample sample_toward(Vec3 from, Vec2 random) const {
        const float distance = length(center - from);
        const bool outside = is_outside(distance);
        const Vec3 w = uniform_cap(random, outside ? cap_height(distance) : 2);
        const float along = distance * w.z - safe_sqrt(square(radius) - square(distance) * (w.x * w.x + w.y * w.y));
        const Vec3 seen = Frame::about((center - from) / distance).to_world(w * along - Vec3{0, 0, distance});
        const SurfacePoint result = point(normalize(outside ? seen : w));
        return {result, pdf_toward(from, result.position)};
    }

    LUCIDA_KERNEL float pdf_toward(Vec3 from, Vec3 p) const {
        const float distance = length(center - from);
        if (!is_outside(distance)) return 1 / area();
        const float gap = length(from - p);
        return abs(dot(p - center, from - p)) / (radius * gap * gap * gap * 2 * pi * cap_height(distance));
    }

    /// With a margin, since rounding puts points of the sphere itself on either side.
    LUCIDA_KERNEL bool is_outside(float distance) const { return distance > 1.001F * radius; }

    LUCIDA_KERNEL float cap_height(float distance) const {
        const float sine_squared = square(radius / distance);
        return sine_squared / (1 + safe_sqrt(1 - sine_squared));
    }

    LUCIDA_KERNEL SurfacePoint point(Vec3 n) const {
        const float ring = max(sqrt(n.x * n.x + n.y * n.y), 1e-12F);
        return {.position = center + n * radius,
                .error = rounding_error * (16 * radius + 3 * dot(abs(n), abs(center))),
                .normal = n,
                .uv = {azimuth_share(n.x, n.y), atan2(ring, n.z) * inv_pi},
                .dpdu = Vec3{-n.y, n.x, 0} * (2 * pi * radius),
                .dpdv = Vec3{n.z * n.x / ring, n.z * n.y / ring, -ring} * (pi * radius)};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Sphere, "sphere")
