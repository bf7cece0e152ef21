// <lucida/primitive.h> lists all that a shape may have. Lucida adds `to_world` and the material.
#include <lucida/primitive.h>

namespace lucida {

/// A ball that is stretched along y.
struct Example {
    // The initialisers are the parameters' defaults.
    float width = 1.4F;
    float height = 2;
    // Closed, with normals that point out, so `csg` can cut it.
    static constexpr bool solid = true;

    // Scene files, their error messages, the editor's forms and `lucida plugins` all follow this declaration.
    static void describe(Description<Example>& about) {
        about.summary("A stretched ball.");
        about.value(&Example::width, "width", "Its diameter in x and z").range(0.1F, 10);
        about.value(&Example::height, "height", "Its diameter in y").range(0.1F, 10);
    }

    // Rays that miss this box never reach `intersect`.
    Bounds bounds() const {
        const Vec3 corner = Vec3{width, height, width} / 2;
        return {-corner, corner};
    }

    // The nearest hit that the ray holds, or an empty result. The direction need not be a unit vector.
    LUCIDA_KERNEL Intersection intersect(const Segment& ray) const {
        const Vec3 origin = to_unit_ball(ray.origin);
        const Vec3 direction = to_unit_ball(ray.direction);
        const float closest = -dot(origin, direction) / length_squared(direction);
        const float room = 1 - length_squared(origin + direction * closest);
        if (room <= 0) return {};
        const float half_chord = sqrt(room / length_squared(direction));
        const float t = ray.holds(closest - half_chord) ? closest - half_chord : closest + half_chord;
        return {ray.holds(t) ? t : infinity};
    }

    // Called only for the hit that wins. Rays leave from `error` off the position, so as not to hit it again.
    LUCIDA_KERNEL SurfacePoint surface(const Segment& ray, Intersection hit) const {
        const Vec3 on_ball = normalize(to_unit_ball(ray.at(hit.t)));
        return {.position = Vec3{on_ball.x * width, on_ball.y * height, on_ball.z * width} / 2,
                .error = 16 * rounding_error * max(width, height),
                .normal = normalize(to_unit_ball(on_ball)),
                .uv = {azimuth_share(on_ball.z, on_ball.x), acos(on_ball.y) * inv_pi}};
    }

    LUCIDA_KERNEL Vec3 to_unit_ball(Vec3 v) const { return Vec3{v.x / width, v.y / height, v.z / width} * 2; }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Example, "example")
