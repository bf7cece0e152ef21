#pragma once

#include "formats/formats.h"
#include "formats/formula.h"

#include <lucida/primitive.h>

namespace lucida {

/// Compiles a parameter's text, and points at that parameter if it cannot.
inline Program compile_parameter(const Setup& setup, std::string_view parameter, std::string_view text,
                                 std::initializer_list<std::string_view> variables, bool allow_equation = false) {
    Program program;
    try {
        program = compile_formula(text, variables, allow_equation);
    } catch (const FormatError& error) {
        setup.fail(parameter, error.what());
    }
    return program;
}

/// The program's value at each point, whose x and y are its two variables.
inline std::vector<float> evaluate_at(const Program& program, std::span<const Vec2> points) {
    Evaluator<Numbers> evaluator(program);
    std::vector<float> values;
    for (std::size_t first = 0; first < points.size(); first += block_size) {
        const std::size_t count = std::min<std::size_t>(block_size, points.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            evaluator.variable(0)[i] = points[first + i].x;
            evaluator.variable(1)[i] = points[first + i].y;
        }
        const Numbers& block = evaluator.run();
        values.insert(values.end(), block.begin(), block.begin() + count);
    }
    return values;
}

}  // namespace lucida
