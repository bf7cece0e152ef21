#include <lucida/primitive.h>

namespace lucida {

struct Ring {
    float inner = 0.6F;
    float outer = 1;

    static void describe(Description<Ring>& about) {
        about.summary("A flat ring about the z axis.");
        about.value(&Ring::inner, "inner", "Radius of the hole").at_least(0);
        about.value(&Ring::outer, "outer", "Radius of the rim").at_least(0);
    }

    void prepare(Setup& setup) const {
        if (inner >= outer) setup.fail("inner", "the hole must be smaller than the rim");
    }

    Bounds bounds() const { return {{-outer, -outer, 0}, {outer, outer, 0}}; }

    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const float t = -ray.origin.z / ray.direction.z;
        const float radius = length(ray.at(t));
        if (ray.holds(t) && radius >= inner && radius <= outer) return {t};
        return {};
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        return point(ray.at(hit.t).x, ray.at(hit.t).y);
    }

    LUCIDA_KERNEL SurfacePoint point(float x, float y) const {
        return {.position = {x, y, 0},
                .error = rounding_error * outer,
                .normal = {0, 0, 1},
                .uv = {azimuth_share(x, y), (sqrt(x * x + y * y) - inner) / (outer - inner)}};
    }

    LUCIDA_KERNEL float area() const { return pi * (square(outer) - square(inner)); }

    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const {
        const float radius = sqrt(lerp(square(inner), square(outer), random.x));
        const SinCos turn = sincos(2 * pi * random.y);
        return point(radius * turn.cos, radius * turn.sin);
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Ring, "ring")
