#include "view/navigator.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lucida::editor {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
constexpr float radians_a_height = 4;

}  // namespace

Vec3 Navigator::ahead() const {
    return {std::sin(m_yaw) * std::cos(m_pitch), std::sin(m_pitch), std::cos(m_yaw) * std::cos(m_pitch)};
}

Lens Navigator::lens() const {
    const Vec3 z = ahead();
    const Vec3 x{std::cos(m_yaw), 0, -std::sin(m_yaw)};
    // A parallel view stands well back, so that zooming in cuts nothing off.
    const float back = m_parallel ? 20 * m_distance : m_distance;
    return {{x, cross(z, x), z, m_target - z * back}, m_half_height * (m_parallel ? m_distance : 1), m_parallel};
}

void Navigator::orbit(Vec2 offset) {
    if (m_on_axis) set_parallel(false);
    m_yaw -= offset.x * radians_a_height;
    m_pitch = std::clamp(m_pitch - offset.y * radians_a_height, -quarter_turn, quarter_turn);
}

void Navigator::look_around(Vec2 offset) {
    const Vec3 eye = m_target - ahead() * m_distance;
    orbit(offset * 0.5F);
    m_target = eye + ahead() * m_distance;
}

void Navigator::pan(Vec2 offset) {
    m_target += lens().pose.vector({offset.x, offset.y, 0}) * (2 * m_half_height * m_distance);
}

void Navigator::zoom(float factor, Vec3 fixed) {
    const float nearest = max(1e-6F, 1e-5F * length(m_target));
    const float distance = std::clamp(m_distance * factor, nearest, 1e12F);
    m_target = lerp(fixed, m_target, distance / m_distance);
    m_distance = distance;
}

void Navigator::fly(Vec3 step) {
    m_target += (lens().pose.vector({step.x, 0, step.z}) + Vec3{0, step.y, 0}) * m_distance;
}

void Navigator::frame(const Bounds& box, float aspect) {
    if (box.empty() || !box.finite()) return;
    m_target = box.center();
    const float radius = length(box.size()) / 2;
    if (radius > 0) m_distance = 1.05F * radius / std::sin(std::atan(m_half_height * min(aspect, 1.0F)));
}

void Navigator::aim(Vec3 direction) {
    const float level = std::hypot(direction.x, direction.z);
    m_yaw = level > 1e-6F ? std::atan2(direction.x, direction.z) : 2 * quarter_turn;
    m_pitch = std::atan2(direction.y, level);
}

void Navigator::look_along(Vec3 direction) {
    aim(direction);
    m_on_axis = m_on_axis || !m_parallel;
    m_parallel = true;
}

void Navigator::set_parallel(bool parallel) {
    m_parallel = parallel;
    m_on_axis = false;
}

void Navigator::adopt(const Lens& lens, float distance) {
    aim(lens.pose.z);
    set_parallel(lens.parallel);
    m_target = lens.pose.origin + lens.pose.z * distance;
    m_distance = lens.parallel ? lens.half_height / m_half_height : distance;
    if (!lens.parallel) m_half_height = std::clamp(lens.half_height, 0.02F, 2.0F);
}

}  // namespace lucida::editor
