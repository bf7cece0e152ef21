#include <lucida/primitive.h>

namespace lucida {

struct Disk {
    static void describe(Description<Disk>& about) {
        about.summary("The disk of radius 1 about the origin, facing +z. Its u runs outward and its v around.");
    }

    Bounds bounds() const { return {{-1, -1, 0}, {1, 1, 0}}; }
    Vec3 facing() const { return {0, 0, 1}; }
    LUCIDA_KERNEL float area() const { return pi; }

    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const float t = -ray.origin.z / ray.direction.z;
        const Vec3 p = ray.at(t);
        return {square(p.x) + square(p.y) <= 1 && ray.holds(t) ? t : infinity};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        return point({ray.at(hit.t).x, ray.at(hit.t).y});
    }

    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const { return point(uniform_disk(random)); }

    LUCIDA_KERNEL static SurfacePoint point(Vec2 p) {
        const float radius = sqrt(dot(p, p));
        const Vec2 outward = p * (1 / max(radius, 1e-18F));
        return {.position = {p.x, p.y, 0},
                .error = rounding_error,
                .uv = {radius, azimuth_share(p.x, p.y)},
                .dpdu = {outward.x, outward.y, 0},
                .dpdv = {-outward.y, outward.x, 0}};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Disk, "disk")
