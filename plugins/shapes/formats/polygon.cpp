#include "polygon.h"

#include "formats.h"

#include <cmath>

namespace lucida {
namespace {

/// A polygon, seen along the axis nearest to its normal, from the side on which it runs counter-clockwise.
class Outline {
public:
    Outline(const Mesh& mesh, std::span<const uint32_t> indices) : vertices(mesh.vertices), corners(indices) {
        std::array<double, 3> area{};
        for (std::size_t i = 2; i < corners.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) area[axis] += turn(0, i - 1, i, (axis + 1) % 3, (axis + 2) % 3);
        }
        int axis = std::abs(area[0]) > std::abs(area[1]) ? 0 : 1;
        if (std::abs(area[2]) > std::abs(area[axis])) axis = 2;
        x = (axis + (area[axis] < 0 ? 2 : 1)) % 3;
        y = 3 - axis - x;
    }

    std::size_t size() const { return corners.size(); }
    Vec3 operator[](std::size_t i) const { return vertices[corners[i]].position; }
    /// Positive where a, b, c run counter-clockwise.
    double turn(std::size_t a, std::size_t b, std::size_t c) const { return turn(a, b, c, x, y); }

    /// Whether the triangles that spread from the first corner all face the front.
    bool is_fan() const {
        for (std::size_t i = 2; i < size(); ++i) {
            if (turn(0, i - 1, i) < 0) return false;
        }
        return true;
    }

private:
    double turn(std::size_t a, std::size_t b, std::size_t c, int across, int up) const {
        const Vec3 first = (*this)[b] - (*this)[a];
        const Vec3 second = (*this)[c] - (*this)[a];
        return double{first[across]} * second[up] - double{first[up]} * second[across];
    }

    const std::vector<Vertex>& vertices;
    std::span<const uint32_t> corners;
    int x = 0;
    int y = 1;
};

/// Cuts off one corner after another whose triangle holds no other corner (Meisters 1975, "Polygons Have Ears").
class EarClipper {
public:
    explicit EarClipper(const Outline& polygon) : outline(polygon), ring(polygon.size()), left(polygon.size()) {
        for (std::size_t i = 0; i < left; ++i) ring[i] = {(i + left - 1) % left, (i + 1) % left};
        for (std::size_t i = 0; i < left; ++i) {
            if (turn_at(i) <= 0) dents.push_back(i);
        }
        for (std::size_t i = 0; i < left; ++i) ring[i].is_ear = is_ear(i);
    }

    bool done() const { return left < 3; }

    /// A polygon that crosses itself may have no ear; then any corner goes.
    std::array<std::size_t, 3> cut() {
        for (std::size_t tried = 0; tried < left && !ring[tip].is_ear; ++tried) tip = ring[tip].after;
        const std::array triangle{ring[tip].before, tip, ring[tip].after};
        ring[triangle[0]].after = triangle[2];
        ring[triangle[2]].before = triangle[0];
        std::erase_if(dents, [&](std::size_t i) {
            return i == tip || ((i == triangle[0] || i == triangle[2]) && turn_at(i) > 0);
        });
        for (const std::size_t i : {triangle[0], triangle[2]}) ring[i].is_ear = is_ear(i);
        tip = triangle[2];
        --left;
        return triangle;
    }

private:
    struct Corner {
        std::size_t before = 0;
        std::size_t after = 0;
        bool is_ear = false;
    };

    double turn_at(std::size_t i) const { return outline.turn(ring[i].before, i, ring[i].after); }

    bool is_ear(std::size_t b) const {
        if (turn_at(b) <= 0) return turn_at(b) == 0;
        const std::size_t a = ring[b].before;
        const std::size_t c = ring[b].after;
        for (const std::size_t i : dents) {
            if (outline.turn(c, a, i) < 0 || outline.turn(a, b, i) < 0 || outline.turn(b, c, i) < 0) continue;
            // The bridge to a hole passes the same points twice.
            if (outline[i] != outline[a] && outline[i] != outline[b] && outline[i] != outline[c]) return false;
        }
        return true;
    }

    const Outline& outline;
    std::vector<Corner> ring;
    std::vector<std::size_t> dents;
    std::size_t left;
    std::size_t tip = 0;
};

}  // namespace

void add_polygon(Mesh& mesh, std::span<const uint32_t> corners) {
    if (corners.size() <= 3 || Outline(mesh, corners).is_fan()) {
        for (std::size_t i = 2; i < corners.size(); ++i) {
            mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
        }
        return;
    }
    if (corners.size() > concave_corner_limit) {
        throw FormatError("a concave face has " + std::to_string(corners.size()) + " corners, over the limit of " +
                          std::to_string(concave_corner_limit));
    }
    const Outline outline(mesh, corners);
    for (EarClipper clipper(outline); !clipper.done();) {
        const auto [a, b, c] = clipper.cut();
        mesh.triangles.push_back({corners[a], corners[b], corners[c]});
    }
}

}  // namespace lucida
