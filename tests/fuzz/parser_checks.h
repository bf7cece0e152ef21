/// What must hold for any bytes that a geometry parser is given. The fuzzers and the seeded tests share these.
/// Each check says whether the bytes were accepted, and throws std::logic_error for a broken promise.
#pragma once

#include "../../plugins/volumes/vol_file.h"
#include "formats/formats.h"
#include "formats/formula.h"

#include <algorithm>
#include <sstream>

namespace lucida::checks {

inline void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
}

template <class Use>
bool accepted(Use use) {
    try {
        use();
        return true;
    } catch (const std::runtime_error& refusal) {
        require(*refusal.what() != 0, "a refusal names its cause");
        return false;
    }
}

inline void fit_to_render(Mesh mesh) {
    for (const MeshAttribute& attribute : mesh.attributes) {
        require(attribute.values.size() == (attribute.per_face ? mesh.triangles.size() : mesh.vertices.size()),
                "an attribute has a value for each vertex or triangle");
    }
    finish(mesh);
    for (const Vertex& vertex : mesh.vertices) {
        require(is_finite(vertex.position) && is_finite(vertex.uv.x + vertex.uv.y), "vertices are finite");
        require(abs(length(vertex.normal) - 1) < 1e-3F, "normals are unit vectors");
    }
    for (const Triangle& triangle : mesh.triangles) {
        require(std::ranges::max(triangle) < mesh.vertices.size(), "indices are in range");
    }
}

inline bool obj(std::string_view bytes) {
    return accepted([&] { fit_to_render(read_obj(bytes)); });
}

inline bool ply(std::string_view bytes) {
    return accepted([&] { fit_to_render(read_ply(bytes)); });
}

inline bool serialized(std::string_view bytes) {
    const auto read = [&](uint32_t index) {
        std::istringstream file{std::string(bytes)};
        return accepted([&] { fit_to_render(read_serialized(file, index)); });
    };
    const bool first = read(0);
    return read(1) || first;
}

inline bool strands(std::string_view bytes) {
    return accepted([&] {
        for (const Strand& strand : read_strands(bytes, 2)) {
            require(strand.size() >= 2, "a strand has enough points");
            for (const ControlPoint& point : strand) {
                require(is_finite(point.position) && point.radius >= 0, "control points are finite");
            }
        }
    });
}

inline bool vol(std::string_view bytes) {
    return accepted([&] {
        std::istringstream file{std::string(bytes)};
        const VolHeader header = read_vol_header(file, bytes.size());
        require(header.values() < bytes.size(), "a grid is no larger than its file");
        std::vector<float> values(header.values());
        read_vol_values(file, header, values);
    });
}

inline bool formula(std::string_view bytes) {
    return accepted([&] {
        constexpr std::array<std::string_view, 3> variables{"x", "y", "z"};
        const Program program = compile_formula(bytes, variables, true);
        require(program.size() <= formula_instruction_limit, "a program is within its limit");
        for (std::size_t i = variables.size(); i < program.size(); ++i) {
            require(program[i].a < i && program[i].b < i, "an instruction reads only earlier ones");
        }
        Evaluator<Numbers>(program).run();
        Evaluator<Ranges>(program).run();
    });
}

}  // namespace lucida::checks
