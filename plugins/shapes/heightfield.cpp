#include "formula_parameter.h"
#include "grid.h"

#include <lucida/bitmap.h>

namespace lucida {

struct Heightfield {
    std::string_view filename;
    std::string_view formula = "cos(9 * sqrt(x^2 + y^2)) / 10";
    float scale = 1;
    int resolution = 0;
    Flag face_normals;

    static void describe(Description<Heightfield>& about) {
        about.summary("A landscape over the square from -1 to 1 in x and y, with heights from an image or a formula.");
        about.path(&Heightfield::filename, "filename", "An image, with its top at +y; white is a height of 1")
            .is_required = false;
        about.value(&Heightfield::formula, "formula", "z as a formula of x and y, in place of an image");
        about.value(&Heightfield::scale, "scale", "Multiplies the heights");
        about.value(&Heightfield::resolution, "resolution", "Cells along a side; 0 means the image's own, or 256")
            .range(0, grid_cell_limit);
        about.value(&Heightfield::face_normals, "face_normals", "Shade each face flat, in place of smoothly");
    }

    Mesh mesh(Setup& setup) const {
        if (setup.given("filename") && setup.given("formula")) {
            setup.fail("formula", "give either filename or formula, not both");
        }
        Mesh result = filename.empty() ? from_formula(setup) : from_image(setup);
        // v runs down the image, against y, so that the same image fits as a texture.
        for (Triangle& triangle : result.triangles) std::swap(triangle[1], triangle[2]);
        result.flat = face_normals;
        return result;
    }

    static Vec2 ground(Vec2 uv) { return {2 * uv.x - 1, 1 - 2 * uv.y}; }

    Mesh from_formula(const Setup& setup) const {
        const Program program = compile_parameter(setup, "formula", formula, {"x", "y"});
        const int cells = resolution > 0 ? resolution : 256;
        Mesh result = grid_mesh(cells, cells);
        std::vector<Vec2> points;
        points.reserve(result.vertices.size());
        for (const Vertex& vertex : result.vertices) points.push_back(ground(vertex.uv));
        std::vector<float> heights = evaluate_at(program, points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            // sin(r) / r and its kin have a gap at one point, and the right value just beside it.
            if (!is_finite(heights[i])) heights[i] = across_gap(program, points[i], setup);
            result.vertices[i].position = {points[i].x, points[i].y, heights[i] * scale};
        }
        return result;
    }

    static float across_gap(const Program& program, Vec2 point, const Setup& setup) {
        const std::vector<float> beside =
            evaluate_at(program, std::array{point + Vec2{1e-4F, 2e-4F}, point - Vec2{2e-4F, 3e-4F}});
        if (!(abs(beside[0] - beside[1]) < 0.01F * (1 + abs(beside[0])))) {
            setup.fail("formula", "the formula has no finite value at x = " + std::to_string(point.x) +
                                      ", y = " + std::to_string(point.y));
        }
        return beside[0];
    }

    Mesh from_image(Setup& setup) const {
        const Bitmap& image = setup.bitmap(filename);
        const int across = resolution > 0 ? resolution : max(image.width - 1, 1);
        const int up = resolution > 0 ? resolution : max(image.height - 1, 1);
        if (max(across, up) > grid_cell_limit) {
            setup.fail("filename", "the image is over the limit of " + std::to_string(grid_cell_limit) +
                                       " cells a side; give a resolution");
        }
        Mesh result = grid_mesh(across, up);
        for (Vertex& vertex : result.vertices) {
            vertex.position = {ground(vertex.uv).x, ground(vertex.uv).y, height_at(image, vertex.uv) * scale};
        }
        return result;
    }

    /// Heights are data, so the values count as stored, without the sRGB curve.
    static float height_at(const Bitmap& image, Vec2 uv) {
        const float x = uv.x * static_cast<float>(image.width - 1);
        const float y = uv.y * static_cast<float>(image.height - 1);
        const auto pixel = [&](int right, int down) {
            const std::size_t index = std::size_t{1} * min(static_cast<int>(y) + down, image.height - 1) * image.width +
                                      min(static_cast<int>(x) + right, image.width - 1);
            if (image.bytes.empty()) return luminance(image.floats[index].color);
            const auto channel = [&](int shift) { return static_cast<float>((image.bytes[index] >> shift) & 255U); };
            return luminance({channel(0), channel(8), channel(16)}) / 255;
        };
        return lerp(lerp(pixel(0, 0), pixel(1, 0), fract(x)), lerp(pixel(0, 1), pixel(1, 1), fract(x)), fract(y));
    }
};

}  // namespace lucida

LUCIDA_PRIMITIVE(lucida::Heightfield, "heightfield")
