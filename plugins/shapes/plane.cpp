#include <lucida/primitive.h>

namespace lucida {

struct Plane {
    Vec3 point;
    Vec3 normal{0, 1, 0};
    static constexpr bool solid = true;

    static void describe(Description<Plane>& about) {
        about.summary("A plane without end. Its uv counts scene units; in csg it is all that lies behind it.");
        about.position(&Plane::point, "point", "A point on it, where uv is zero");
        about.direction(&Plane::normal, "normal", "The way that it faces");
    }

    void prepare(Setup& setup) {
        normal = normalize(normal);
        if (!is_finite(normal)) setup.fail("normal", "the normal must not be zero");
    }

    Bounds bounds() const { return Bounds::everything(); }
    Vec3 facing() const { return normal; }

    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const float t = dot(point - ray.origin, normal) / dot(ray.direction, normal);
        return {ray.holds(t) ? t : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 rough = ray.at(hit.t);
        const float height = dot(rough - point, normal);
        const Vec3 position = rough - normal * height;
        const Frame frame = Frame::about(normal);
        return {.position = position,
                .error = 8 * rounding_error * (dot(abs(normal), abs(position) + abs(point)) + abs(height)),
                .normal = normal,
                .uv = {dot(position - point, frame.x), dot(position - point, frame.y)},
                .dpdu = frame.x,
                .dpdv = frame.y};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Plane, "plane")
