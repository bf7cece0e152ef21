/// The parameters that say how wide a camera or projector sees.
#pragma once

#include <lucida/plugin/description.h>

#include <charconv>
#include <cmath>

namespace lucida {

struct FieldOfView {
    enum class Axis { x, y, diagonal, smaller, larger };

    float fov = 39.5978F;
    Axis fov_axis = Axis::x;
    std::string_view focal_length = "50mm";

    template <class T>
    static void describe(Description<T>& about) {
        about.value(&T::fov, "fov", "The field of view in degrees; without it, focal_length decides").range(0, 180);
        about.one_of(&T::fov_axis, "fov_axis", {"x", "y", "diagonal", "smaller", "larger"}, "What fov spans");
        about.value(&T::focal_length, "focal_length", "For 35 mm film, in place of fov");
    }

    /// The size, on the plane z = 1, of a picture whose width is `aspect` times its height.
    Vec2 window_for(const Setup& setup, float aspect) const {
        const Vec2 shape{aspect, 1};
        if (!setup.given("fov")) {
            return shape * (std::hypot(36.0F, 24.0F) / millimetres(setup) / span_of(shape, Axis::diagonal));
        }
        if (setup.given("focal_length")) setup.fail("focal_length", "give either fov or focal_length, not both");
        if (fov <= 0 || fov >= 180) setup.fail("fov", "fov must lie between 0 and 180 degrees");
        return shape * (2 * std::tan(radians(fov) / 2) / span_of(shape, fov_axis));
    }

private:
    static float span_of(Vec2 shape, Axis axis) {
        const std::array spans{shape.x, shape.y, std::hypot(shape.x, shape.y), min(shape.x, shape.y),
                               max(shape.x, shape.y)};
        return spans.at(static_cast<std::size_t>(axis));
    }

    float millimetres(const Setup& setup) const {
        float value = 0;
        const char* end = focal_length.end();
        const std::string_view unit(std::from_chars(focal_length.begin(), end, value).ptr, end);
        if (!(value > 0 && is_finite(value)) || !(unit.empty() || unit == "mm" || unit == " mm")) {
            setup.fail("focal_length", "focal_length must be a length such as \"50mm\"");
        }
        return value;
    }
};

}  // namespace lucida
