/// What the cameras share: clipping, and the field of view of a flat film.
#pragma once

#include <lucida/camera.h>

#include <charconv>
#include <cmath>

namespace lucida {

struct Clipping {
    float near_clip = 0.01F;
    float far_clip = 10000;

    template <class T>
    static void describe(Description<T>& about) {
        about.value(&T::near_clip, "near_clip", "Nothing nearer is seen").at_least(0);
        about.value(&T::far_clip, "far_clip", "Nothing farther is seen").at_least(0);
    }

    void prepare(Setup& setup) const {
        if (near_clip >= far_clip) setup.fail("near_clip", "near_clip must be less than far_clip");
    }

    LUCIDA_KERNEL bool sees(float depth) const { return min(depth - near_clip, far_clip - depth) > 0; }
};

struct Projection : Clipping {
    enum class Axis { x, y, diagonal, smaller, larger };

    float fov = 39.5978F;
    Axis fov_axis = Axis::x;
    std::string_view focal_length = "50mm";
    float principal_point_offset_x = 0;
    float principal_point_offset_y = 0;
    float focus_distance = 10000;
    Vec2 window;  ///< The film's size on the plane z = 1.

    template <class T>
    static void describe(Description<T>& about) {
        about.value(&T::fov, "fov", "The field of view in degrees; without it, focal_length decides").range(0, 180);
        about.one_of(&T::fov_axis, "fov_axis", {"x", "y", "diagonal", "smaller", "larger"}, "What fov spans");
        about.value(&T::focal_length, "focal_length", "For 35 mm film, in place of fov");
        about.value(&T::principal_point_offset_x, "principal_point_offset_x", "Shifts the view right, in film widths");
        about.value(&T::principal_point_offset_y, "principal_point_offset_y", "Shifts the view down, in film heights");
        Clipping::describe(about);
    }

    void prepare(Setup& setup) {
        Clipping::prepare(setup);
        const Vec2 shape{setup.aspect(), 1};
        if (!setup.given("fov")) {
            window = shape * (std::hypot(36.0F, 24.0F) / millimetres(setup) / extent(shape, Axis::diagonal));
            return;
        }
        if (setup.given("focal_length")) setup.fail("focal_length", "give either fov or focal_length, not both");
        if (fov <= 0 || fov >= 180) setup.fail("fov", "fov must lie between 0 and 180 degrees");
        window = shape * (2 * std::tan(radians(fov) / 2) / extent(shape, fov_axis));
    }

    /// Where a film position looks, on the plane z = 1.
    LUCIDA_KERNEL Vec3 direction(Vec2 film) const {
        return {(0.5F - film.x - principal_point_offset_x) * window.x,
                (0.5F - film.y - principal_point_offset_y) * window.y, 1};
    }

    /// For the ray from `lens_point` to `point`, which belongs to the film position that looks along `seen`.
    LUCIDA_KERNEL CameraConnection connection(Vec3 lens_point, Vec3 point, Vec3 seen) const {
        const float secant = length(point - lens_point) / point.z;
        return {.film = {0.5F - principal_point_offset_x - seen.x / window.x,
                         0.5F - principal_point_offset_y - seen.y / window.y},
                .lens_point = lens_point,
                .pdf = sees(point.z) ? secant * secant * secant / (window.x * window.y) : 0,
                .near = near_clip / point.z};
    }

private:
    static float extent(Vec2 shape, Axis axis) {
        const std::array extents{shape.x, shape.y, std::hypot(shape.x, shape.y), min(shape.x, shape.y),
                                 max(shape.x, shape.y)};
        return extents.at(static_cast<std::size_t>(axis));
    }

    float millimetres(const Setup& setup) const {
        float value = 0;
        const char* end = focal_length.data() + focal_length.size();
        const std::string_view unit(std::from_chars(focal_length.data(), end, value).ptr, end);
        if (!(value > 0 && is_finite(value)) || !(unit.empty() || unit == "mm" || unit == " mm")) {
            setup.fail("focal_length", "focal_length must be a length such as \"50mm\"");
        }
        return value;
    }
};

}  // namespace lucida
