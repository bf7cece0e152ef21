#include <lucida/primitive.h>

using namespace lucida;

/// A unit ball, with the fault that the scene names.
struct Planted {
    std::string_view fault;
    static constexpr bool solid = true;

    static void describe(Description<Planted>& about) {
        about.value(&Planted::fault, "fault", "What is wrong with it");
    }

    Bounds bounds() const { return Bounds::around({}, fault == "small bounds" ? 0.98F : 1); }
    float area() const { return (fault == "wrong area" ? 3.6F : 4) * pi; }

    Intersection intersect(const Segment& ray) const {
        const float closest = -dot(ray.origin, ray.direction) / length_squared(ray.direction);
        const float room = 1 - length_squared(ray.at(closest));
        if (room <= 0) return {};
        float half_chord = sqrt(room / length_squared(ray.direction));
        if (fault == "far side") half_chord = -half_chord;
        const float t = ray.holds(closest - half_chord) ? closest - half_chord : closest + half_chord;
        return {ray.holds(t) ? t : infinity};
    }

    SurfacePoint surface(const Segment& ray, Intersection hit) const { return point(normalize(ray.at(hit.t))); }

    SurfacePoint sample(Vec2 random) const {
        return point(uniform_sphere({random.x, fault == "uneven" ? square(random.y) : random.y}));
    }

    SurfacePoint point(Vec3 p) const {
        SurfacePoint result{.position = p, .error = fault == "no error" ? 0 : 16 * rounding_error, .normal = p};
        if (fault == "long normal") result.normal = p * 2;
        if (fault == "inside out") result.normal = -p;
        return result;
    }
};

LUCIDA_PRIMITIVE(Planted, "planted")
