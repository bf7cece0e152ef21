/// The editor's own camera: a turntable about a target, with +Y up.
#pragma once

#include "view/projection.h"

namespace lucida::editor {

class Navigator {
public:
    Lens lens() const;
    Vec3 target() const { return m_target; }
    float distance() const { return m_distance; }
    bool parallel() const { return m_parallel; }

    /// Offsets are in heights of the viewport, to the right and down.
    void orbit(Vec2 offset);
    /// Turns about the eye.
    void look_around(Vec2 offset);
    void pan(Vec2 offset);
    /// Multiplies the distance, and keeps `fixed` where it is on the screen.
    void zoom(float factor, Vec3 fixed);
    /// Along the view's left, the world's up and the view's ahead, in multiples of the distance.
    void fly(Vec3 step);
    void frame(const Bounds& box, float aspect);
    /// Looks along `direction`, in parallel until the next turn.
    void look_along(Vec3 direction);
    void set_parallel(bool parallel);
    /// Takes over another view, with a target at `distance` ahead.
    void adopt(const Lens& lens, float distance);

private:
    Vec3 ahead() const;
    void aim(Vec3 direction);

    Vec3 m_target{0, 0.5F, 0};
    float m_distance = 9;
    float m_yaw = 3.7F;
    float m_pitch = -0.35F;
    float m_half_height = 0.36F;
    bool m_parallel = false;
    bool m_on_axis = false;
};

}  // namespace lucida::editor
