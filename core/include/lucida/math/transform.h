/// Affine maps: `Matrix` composes in double precision, `Affine` is what kernels apply.
#pragma once

#include <lucida/math/vector.h>

#include <array>

namespace lucida {

/// The images of the three axes and of the origin.
struct Affine {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};
    Vec3 origin;

    LUCIDA_KERNEL Vec3 vector(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    LUCIDA_KERNEL Vec3 point(Vec3 p) const { return vector(p) + origin; }
    LUCIDA_KERNEL float determinant() const { return dot(x, cross(y, z)); }

    /// The inverse transpose times |determinant|: a unit normal's image has the length by which areas grow there.
    LUCIDA_KERNEL Vec3 normal(Vec3 n) const {
        return (cross(y, z) * n.x + cross(z, x) * n.y + cross(x, y) * n.z) * sign(determinant());
    }

    LUCIDA_KERNEL Vec3 inverse_vector(Vec3 v) const {
        return Vec3{dot(cross(y, z), v), dot(cross(z, x), v), dot(cross(x, y), v)} / determinant();
    }
    /// Subtracts first, which keeps its precision far from the world's origin.
    LUCIDA_KERNEL Vec3 inverse_point(Vec3 p) const { return inverse_vector(p - origin); }

    Bounds bounds(const Bounds& box) const;
    friend bool operator==(const Affine&, const Affine&) = default;
};

using Vec3d = std::array<double, 3>;

/// The top three rows of a 4 x 4 matrix that acts on column vectors.
struct Matrix {
    std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    static Matrix translation(const Vec3d& offset);
    static Matrix scaling(const Vec3d& factors);
    /// Counter-clockwise about `axis`, which must not be zero.
    static Matrix rotation(const Vec3d& axis, double degrees);
    /// Puts the origin at `origin`, +Z toward `target` and +Y near `up`. Not finite if they leave no direction.
    static Matrix look_at(const Vec3d& origin, const Vec3d& target, const Vec3d& up);
    static Matrix from(const Affine& map);

    double determinant() const;
    Matrix inverse() const;
    bool finite() const;
    Affine affine() const;

    /// `b` acts first.
    friend Matrix operator*(const Matrix& a, const Matrix& b);
    friend bool operator==(const Matrix&, const Matrix&) = default;
};

}  // namespace lucida
