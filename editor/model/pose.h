/// A transform as people edit it.
#pragma once

#include <lucida/math/transform.h>

namespace lucida::editor {

/// Scales, then turns about x, y and z in that order, then moves.
struct Pose {
    Vec3d position{};
    Vec3d degrees{};
    Vec3d scale{1, 1, 1};

    /// The nearest pose, in tidy numbers. It loses any shear.
    static Pose of(const Matrix& matrix);
    Matrix matrix() const;
};

/// Rounded to the seven digits that a renderer in single precision can tell, and zero if it is tiny beside `scale`.
double tidy(double number, double scale = 0);
/// Equal but for rounding.
bool same_axes(const Matrix& a, const Matrix& b);
bool same_matrix(const Matrix& a, const Matrix& b);
/// Without scale, shear or mirror.
bool is_rigid(const Matrix& matrix);

/// Column 3 is the origin.
inline Vec3d column(const Matrix& m, int index) { return {m.rows[0][index], m.rows[1][index], m.rows[2][index]}; }
inline Vec3d wide(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 narrow(const Vec3d& v) { return Matrix::translation(v).affine().origin; }
inline Vec3d apply_to_point(const Matrix& m, const Vec3d& p) { return column(m * Matrix::translation(p), 3); }
Vec3d apply_to_vector(Matrix m, const Vec3d& v);

}  // namespace lucida::editor
