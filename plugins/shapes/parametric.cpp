#include "formula_parameter.h"
#include "grid.h"

namespace lucida {

struct Parametric {
    std::string_view x = "2*u - 1";
    std::string_view y = "2*v - 1";
    std::string_view z = "(2*u - 1) * (2*v - 1) / 2";
    float u_min = 0;
    float u_max = 1;
    float v_min = 0;
    float v_max = 1;
    int u_steps = 128;
    int v_steps = 128;

    static void describe(Description<Parametric>& about) {
        about.summary("A surface whose x, y and z are formulas of u and v. It faces the way of dp/du x dp/dv.");
        about.value(&Parametric::x, "x", "A formula of u and v");
        about.value(&Parametric::y, "y", "A formula of u and v");
        about.value(&Parametric::z, "z", "A formula of u and v");
        about.value(&Parametric::u_min, "u_min", "Where u begins");
        about.value(&Parametric::u_max, "u_max", "Where u ends");
        about.value(&Parametric::v_min, "v_min", "Where v begins");
        about.value(&Parametric::v_max, "v_max", "Where v ends");
        about.value(&Parametric::u_steps, "u_steps", "Cells along u").range(1, grid_cell_limit);
        about.value(&Parametric::v_steps, "v_steps", "Cells along v").range(1, grid_cell_limit);
    }

    Mesh mesh(Setup& setup) const {
        const std::array programs{compile_parameter(setup, "x", x, {"u", "v"}),
                                  compile_parameter(setup, "y", y, {"u", "v"}),
                                  compile_parameter(setup, "z", z, {"u", "v"})};
        Mesh result = grid_mesh(u_steps, v_steps);
        for (int row = 0; row <= v_steps; ++row) {
            place(std::span(result.vertices).subspan(row * (u_steps + 1), u_steps + 1), programs, setup);
        }
        close_seam(result, u_steps, v_steps + 1, u_steps + 1);
        close_seam(result, v_steps * (u_steps + 1), u_steps + 1, 1);
        return result;
    }

    /// Normals come from differences over a part of a cell, so they agree across seams.
    void place(std::span<Vertex> row, const std::array<Program, 3>& programs, const Setup& setup) const {
        const Vec2 du{0.25F / static_cast<float>(u_steps), 0};
        const Vec2 dv{0, 0.25F / static_cast<float>(v_steps)};
        std::vector<Vec2> points;
        for (const Vertex& vertex : row) {
            // Slightly inside the border, where a pole has no normal.
            const Vec2 inner{clamp(vertex.uv.x, du.x / 8, 1 - du.x / 8), clamp(vertex.uv.y, dv.y / 8, 1 - dv.y / 8)};
            for (const Vec2 uv : {vertex.uv, inner + du, inner - du, inner + dv, inner - dv}) {
                points.push_back({lerp(u_min, u_max, uv.x), lerp(v_min, v_max, uv.y)});
            }
        }
        const std::array values{evaluate_at(programs[0], points), evaluate_at(programs[1], points),
                                evaluate_at(programs[2], points)};
        for (std::size_t i = 0; i < row.size(); ++i) {
            const auto at = [&](int k) {
                return Vec3{values[0][5 * i + k], values[1][5 * i + k], values[2][5 * i + k]};
            };
            row[i].position = at(0);
            row[i].normal = cross(at(1) - at(2), at(3) - at(4));
            for (int axis = 0; axis < 3; ++axis) {
                if (is_finite(at(0)[axis])) continue;
                setup.fail(std::string_view("xyz").substr(axis, 1),
                           "the formula has no finite value at u = " + std::to_string(points[5 * i].x) +
                               ", v = " + std::to_string(points[5 * i].y));
            }
        }
    }

    /// Where the far border comes round to the near one but for rounding, makes them equal, so that no ray slips in.
    static void close_seam(Mesh& mesh, int far, int count, int stride) {
        Bounds box;
        for (const Vertex& vertex : mesh.vertices) box.add(vertex.position);
        for (int i = 0; i < count * stride; i += stride) {
            const Vec3 near = mesh.vertices[i].position;
            Vec3& opposite = mesh.vertices[i + far].position;
            if (length(opposite - near) < 1e-5F * length(box.size())) opposite = near;
        }
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Parametric, "parametric")
