#include "model/pose.h"

#include <charconv>
#include <cmath>
#include <numbers>

namespace lucida::editor {
namespace {

double size(const Vec3d& v) { return std::hypot(v[0], v[1], v[2]); }

bool same_column(const Matrix& a, const Matrix& b, int index, double share) {
    const Vec3d u = column(a, index);
    const Vec3d v = column(b, index);
    return size({u[0] - v[0], u[1] - v[1], u[2] - v[2]}) <= share * size(u);
}

double rounded(double number, int digits) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr;
    std::from_chars(text.data(), end, number);
    return number;
}

double tidy_degrees(double radians) { return std::round(radians * 180 / std::numbers::pi * 1e4) / 1e4 + 0.0; }

}  // namespace

Pose Pose::of(const Matrix& matrix) {
    Pose pose;
    Matrix turn = matrix;
    for (int axis = 0; axis < 3; ++axis) {
        const double scale = size(column(matrix, axis)) * (axis == 0 && matrix.determinant() < 0 ? -1 : 1);
        for (auto& row : turn.rows) row[axis] = scale != 0 ? row[axis] / scale : 0;
        pose.scale[axis] = rounded(scale, 6);
        pose.position[axis] = tidy(matrix.rows[axis][3], size(column(matrix, 3)));
    }
    const auto& r = turn.rows;
    const double level = std::hypot(r[0][0], r[1][0]);
    double x = level > 1e-6 ? std::atan2(r[2][1], r[2][2]) : std::atan2(-r[1][2], r[1][1]);
    double y = std::atan2(-r[2][0], level);
    double z = level > 1e-6 ? std::atan2(r[1][0], r[0][0]) : 0;
    // Of the two sets of angles, take the smaller: a turn of 120 about y should not read 180, 60, 180.
    constexpr double half_turn = std::numbers::pi;
    const auto flipped = [](double angle) { return angle - std::copysign(half_turn, angle); };
    if (std::abs(flipped(x)) + std::abs(flipped(y)) + std::abs(flipped(z)) < std::abs(x) + std::abs(y) + std::abs(z)) {
        x = flipped(x);
        y = -flipped(y);
        z = flipped(z);
    }
    pose.degrees = {tidy_degrees(x), tidy_degrees(y), tidy_degrees(z)};
    return pose;
}

Matrix Pose::matrix() const {
    return Matrix::translation(position) * Matrix::rotation({0, 0, 1}, degrees[2]) *
           Matrix::rotation({0, 1, 0}, degrees[1]) * Matrix::rotation({1, 0, 0}, degrees[0]) * Matrix::scaling(scale);
}

double tidy(double number, double scale) { return std::abs(number) <= 1e-7 * scale ? 0 : rounded(number, 7); }

bool same_axes(const Matrix& a, const Matrix& b) {
    constexpr double share = 1e-5;
    return same_column(a, b, 0, share) && same_column(a, b, 1, share) && same_column(a, b, 2, share);
}

bool same_matrix(const Matrix& a, const Matrix& b) { return same_axes(a, b) && same_column(a, b, 3, 1e-7); }

bool is_rigid(const Matrix& matrix) { return same_axes(matrix, Pose{.degrees = Pose::of(matrix).degrees}.matrix()); }

Vec3d apply_to_vector(Matrix m, const Vec3d& v) {
    for (auto& row : m.rows) row[3] = 0;
    return apply_to_point(m, v);
}

}  // namespace lucida::editor
