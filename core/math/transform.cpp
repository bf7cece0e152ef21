#include <lucida/math/transform.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lucida {
namespace {

Vec3d cross(const Vec3d& a, const Vec3d& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const Vec3d& a, const Vec3d& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vec3d normalize(const Vec3d& a) {
    const double size = std::sqrt(dot(a, a));
    return {a[0] / size, a[1] / size, a[2] / size};
}

Vec3d column(const Matrix& m, int index) { return {m.rows[0][index], m.rows[1][index], m.rows[2][index]}; }

Matrix from_columns(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& origin) {
    Matrix m;
    for (int r = 0; r < 3; ++r) m.rows[r] = {x[r], y[r], z[r], origin[r]};
    return m;
}

}  // namespace

Bounds Affine::bounds(const Bounds& box) const {
    if (box.empty()) return box;
    if (!box.finite()) return Bounds::everything();
    Bounds moved;
    for (int corner = 0; corner < 8; ++corner) moved.add(point(box.corner(corner)));
    return moved;
}

Matrix Matrix::translation(const Vec3d& offset) { return from_columns({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset); }

Matrix Matrix::scaling(const Vec3d& factors) {
    return from_columns({factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}, {});
}

Matrix Matrix::rotation(const Vec3d& axis, double degrees) {
    const Vec3d a = normalize(axis);
    const double sine = std::sin(degrees * std::numbers::pi / 180);
    const double cosine = std::cos(degrees * std::numbers::pi / 180);
    const auto turned = [&](const Vec3d& v) {
        Vec3d result = cross(a, v);
        for (int i = 0; i < 3; ++i) result[i] = v[i] * cosine + result[i] * sine + a[i] * dot(a, v) * (1 - cosine);
        return result;
    };
    return from_columns(turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), {});
}

Matrix Matrix::look_at(const Vec3d& origin, const Vec3d& target, const Vec3d& up) {
    const Vec3d forward = normalize(Vec3d{target[0] - origin[0], target[1] - origin[1], target[2] - origin[2]});
    const Vec3d left = normalize(cross(up, forward));
    return from_columns(left, cross(forward, left), forward, origin);
}

Matrix Matrix::from(const Affine& map) {
    const auto wide = [](Vec3 v) { return Vec3d{v.x, v.y, v.z}; };
    return from_columns(wide(map.x), wide(map.y), wide(map.z), wide(map.origin));
}

double Matrix::determinant() const { return dot(column(*this, 0), cross(column(*this, 1), column(*this, 2))); }

Matrix Matrix::inverse() const {
    const double scale = 1 / determinant();
    Matrix m;
    for (int r = 0; r < 3; ++r) {
        const Vec3d row = cross(column(*this, (r + 1) % 3), column(*this, (r + 2) % 3));
        m.rows[r] = {row[0] * scale, row[1] * scale, row[2] * scale, -dot(row, column(*this, 3)) * scale};
    }
    return m;
}

bool Matrix::finite() const {
    return std::ranges::all_of(rows, [](const auto& row) { return std::isfinite(row[0] + row[1] + row[2] + row[3]); });
}

Affine Matrix::affine() const {
    const auto narrow = [this](int index) {
        const Vec3d v = column(*this, index);
        return Vec3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
    };
    return {narrow(0), narrow(1), narrow(2), narrow(3)};
}

Matrix operator*(const Matrix& a, const Matrix& b) {
    Matrix m;
    for (int r = 0; r < 3; ++r) {
        const auto& row = a.rows[r];
        for (int c = 0; c < 4; ++c) m.rows[r][c] = dot(Vec3d{row[0], row[1], row[2]}, column(b, c));
        m.rows[r][3] += row[3];
    }
    return m;
}

}  // namespace lucida
