/// What the cameras share: clipping, and the field of view of a flat film.
#pragma once

#include <lucida/camera.h>
#include <lucida/field_of_view.h>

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

struct Projection : Clipping, FieldOfView {
    float principal_point_offset_x = 0;
    float principal_point_offset_y = 0;
    float focus_distance = 10000;
    Vec2 window;  ///< The film's size on the plane z = 1.

    template <class T>
    static void describe(Description<T>& about) {
        FieldOfView::describe(about);
        about.value(&T::principal_point_offset_x, "principal_point_offset_x", "Shifts the view right, in film widths");
        about.value(&T::principal_point_offset_y, "principal_point_offset_y", "Shifts the view down, in film heights");
        Clipping::describe(about);
    }

    void prepare(Setup& setup) {
        Clipping::prepare(setup);
        window = window_for(setup, setup.aspect());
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
};

}  // namespace lucida
