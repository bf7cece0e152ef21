/// Points, directions, boxes and orthonormal frames.
#pragma once

#include <lucida/math/scalar.h>

namespace lucida {

struct Vec2 {
    float x = 0;
    float y = 0;
    friend bool operator==(Vec2, Vec2) = default;
};

LUCIDA_KERNEL constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
LUCIDA_KERNEL constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
LUCIDA_KERNEL constexpr Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
LUCIDA_KERNEL constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    LUCIDA_KERNEL constexpr float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    friend bool operator==(Vec3, Vec3) = default;
};

LUCIDA_KERNEL constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
LUCIDA_KERNEL constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
LUCIDA_KERNEL constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
LUCIDA_KERNEL constexpr Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
LUCIDA_KERNEL constexpr Vec3 operator*(float s, Vec3 a) { return a * s; }
LUCIDA_KERNEL constexpr Vec3 operator/(Vec3 a, float s) { return a * (1 / s); }
LUCIDA_KERNEL constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }

LUCIDA_KERNEL constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
LUCIDA_KERNEL constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
LUCIDA_KERNEL constexpr float length_squared(Vec3 a) { return dot(a, a); }
LUCIDA_KERNEL float length(Vec3 a) { return sqrt(dot(a, a)); }
LUCIDA_KERNEL Vec3 normalize(Vec3 a) { return a / length(a); }
LUCIDA_KERNEL Vec3 abs(Vec3 a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
LUCIDA_KERNEL constexpr Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
LUCIDA_KERNEL constexpr Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
LUCIDA_KERNEL constexpr float max_component(Vec3 a) { return max(a.x, max(a.y, a.z)); }
LUCIDA_KERNEL constexpr Vec3 lerp(Vec3 a, Vec3 b, float t) { return a + (b - a) * t; }
LUCIDA_KERNEL constexpr Vec3 splat(float s) { return {s, s, s}; }
LUCIDA_KERNEL bool is_finite(Vec3 a) { return is_finite(abs(a.x) + abs(a.y) + abs(a.z)); }

/// `v`, turned round if it points away from `side`.
LUCIDA_KERNEL Vec3 face_forward(Vec3 v, Vec3 side) { return v * sign(dot(v, side)); }

/// An axis-aligned box; empty until something is added.
struct Bounds {
    Vec3 low = splat(infinity);
    Vec3 high = splat(-infinity);

    static constexpr Bounds everything() { return {splat(-infinity), splat(infinity)}; }
    static constexpr Bounds around(Vec3 center, float radius) {
        return {center - splat(radius), center + splat(radius)};
    }

    constexpr void add(Vec3 point) { add(Bounds{point, point}); }
    constexpr void add(const Bounds& other) { *this = {min(low, other.low), max(high, other.high)}; }
    constexpr bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
    bool finite() const { return is_finite(low) && is_finite(high); }
    constexpr Vec3 center() const { return (low + high) * 0.5F; }
    constexpr Vec3 size() const { return high - low; }
    /// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
    constexpr Vec3 corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
};

/// Three orthonormal axes. Materials work in the frame whose z is the shading normal.
struct Frame {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};

    /// Any frame about a unit vector (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
    LUCIDA_KERNEL static Frame about(Vec3 n) {
        const float s = sign(n.z);
        const float a = -1 / (s + n.z);
        const float b = n.x * n.y * a;
        return {{1 + s * n.x * n.x * a, s * b, -s * n.x}, {b, s + n.y * n.y * a, -n.y}, n};
    }

    /// The frame about a unit vector whose x follows `tangent`, where that gives a direction.
    LUCIDA_KERNEL static Frame about(Vec3 n, Vec3 tangent) {
        const Vec3 across = tangent - n * dot(n, tangent);
        const float size = length_squared(across);
        const Vec3 first = size > 1e-6F * length_squared(tangent) + 1e-36F ? across / sqrt(size) : about(n).x;
        return {first, cross(n, first), n};
    }

    LUCIDA_KERNEL Vec3 to_local(Vec3 v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    LUCIDA_KERNEL Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
};

}  // namespace lucida
