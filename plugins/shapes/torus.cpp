#include <lucida/primitive.h>

namespace lucida {

struct Torus {
    float radius = 1;
    float tube_radius = 0.25F;
    static constexpr bool solid = true;

    static void describe(Description<Torus>& about) {
        about.summary("An exact ring about the z axis. Its u runs around the axis and its v around the tube.");
        about.value(&Torus::radius, "radius", "From the axis to the middle of the tube").at_least(0);
        about.value(&Torus::tube_radius, "tube_radius", "The tube's radius, at most as large").at_least(0);
    }

    void prepare(Setup& setup) const {
        if (tube_radius > radius) setup.fail("tube_radius", "tube_radius must not be larger than radius");
        if (radius == 0) setup.fail("radius", "radius must be more than 0");
    }

    Bounds bounds() const {
        const Vec3 corner{radius + tube_radius, radius + tube_radius, tube_radius};
        return {-corner, corner};
    }
    LUCIDA_KERNEL float area() const { return 4 * pi * pi * radius * tube_radius; }

    /// The quartic's closed form has too few digits in floats. Its turning points only split the ray into stretches
    /// with one root at most; signs and the root come from the distance to the tube, which stays exact.
    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        // In units of `radius`, and from the ray's closest approach to the middle.
        const float unit = radius / length(ray.direction);
        const float closest = -dot(ray.origin, ray.direction) / length_squared(ray.direction);
        const Vec3 o = ray.at(closest) / radius;
        const Vec3 d = normalize(ray.direction);
        const float tube = tube_radius / radius;
        const auto excess = [&](float s) LUCIDA_LAMBDA {
            const Vec3 p = o + d * s;
            return square(sqrt(square(p.x) + square(p.y)) - 1) + square(p.z) - square(tube);
        };

        const float reach = 1.01F + tube;
        const float p = length_squared(o) + 1 - square(tube) - 2 * (square(d.x) + square(d.y));
        const float q = -2 * (o.x * d.x + o.y * d.y);
        const float last_turn = highest_root(p, q, reach);
        const float first_turn = -highest_root(p, -q, reach);

        float low = clamp((ray.t_min - closest) / unit, -reach, reach);
        const float start = low;
        const float side = sign(excess(low));
        float high = side * excess(reach) < 0 ? reach : infinity;
        const auto try_end = [&](float s) LUCIDA_LAMBDA { high = max(start - s, side * excess(s)) < 0 ? s : high; };
        try_end(last_turn);
        try_end(clamp(-first_turn - last_turn, first_turn, last_turn));
        try_end(first_turn);
#pragma GCC unroll 24
        for (int step = 0; step < 24; ++step) {
            const float middle = (low + high) / 2;
            const bool crossed = side * excess(middle) < 0;
            high = crossed ? middle : high;
            low = crossed ? low : middle;
        }
        const float t = closest + high * unit;
        return {ray.holds(t) ? t : infinity};
    }

    /// Of s^3 + p s + q, by Newton's method from above, kept where the cubic rises.
    LUCIDA_KERNEL static float highest_root(float p, float q, float above) {
        const float lowest = safe_sqrt(-p / 3);
        float s = above;
#pragma GCC unroll 10
        for (int step = 0; step < 10; ++step) {
            s = clamp(s - (s * (s * s + p) + q) / max(3 * s * s + p, 1e-12F), lowest, above);
        }
        return s;
    }

    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 p = ray.at(hit.t) / radius;
        const float ring = max(sqrt(square(p.x) + square(p.y)), 1e-18F);
        const float size = sqrt(square(ring - 1) + square(p.z));
        return point({p.y / ring, p.x / ring}, {p.z / size, (ring - 1) / size});
    }

    /// The outer side has more area: solves angle + (tube_radius / radius) sin(angle) = 2 pi v.
    LUCIDA_KERNEL SurfacePoint sample(Vec2 random) const {
        const float tube = tube_radius / radius;
        const float wanted = pi * (2 * random.y - 1);
        float angle = wanted / (1 + tube);
#pragma GCC unroll 5
        for (int step = 0; step < 5; ++step) {
            const SinCos turn = sincos(angle);
            angle -= (angle + tube * turn.sin - wanted) / max(1 + tube * turn.cos, 1e-3F);
        }
        return point(sincos(2 * pi * random.x), sincos(angle));
    }

    LUCIDA_KERNEL SurfacePoint point(SinCos around, SinCos over) const {
        const Vec3 out{around.cos, around.sin, 0};
        const Vec3 normal = out * over.cos + Vec3{0, 0, over.sin};
        const Vec3 position = out * radius + normal * tube_radius;
        return {.position = position,
                .error = 32 * rounding_error * (radius + tube_radius),
                .normal = normal,
                .uv = {azimuth_share(around.cos, around.sin), azimuth_share(over.cos, over.sin)},
                .dpdu = Vec3{-position.y, position.x, 0} * (2 * pi),
                .dpdv = (Vec3{0, 0, over.cos} - out * over.sin) * (2 * pi * tube_radius)};
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Torus, "torus")
