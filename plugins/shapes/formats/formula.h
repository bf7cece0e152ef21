/// Formulas that a scene types, compiled to a flat list of instructions and run a block of lanes at a time.
#pragma once

#include <lucida/plugin/batch.h>

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace lucida {

enum class Operation {
    variable,
    constant,
    add,
    subtract,
    multiply,
    divide,
    square,
    sqrt,
    abs,
    min,
    max,
    floor,
    exp,
    log,
    sin,
    cos,
    atan2
};

/// `a` and `b` are the numbers of earlier instructions.
struct Instruction {
    Operation operation = Operation::constant;
    uint32_t a = 0;
    uint32_t b = 0;
    float value = 0;
};

/// The variables come first, and the last instruction gives the result.
using Program = std::vector<Instruction>;

inline constexpr std::size_t formula_instruction_limit = 4096;
inline constexpr int formula_nesting_limit = 64;

/// An equation `a = b`, where allowed, stands for `a - b`. Throws FormatError.
Program compile_formula(std::string_view text, std::span<const std::string_view> variables,
                        bool allow_equation = false);

struct alignas(64) Numbers : std::array<float, block_size> {};

/// For each lane, all numbers from `low` to `high`.
struct Ranges {
    Numbers low{};
    Numbers high{};
};

/// Runs a program on Numbers, or on Ranges, which gives ranges that hold every result. One for each thread.
template <class Values>
class Evaluator {
public:
    explicit Evaluator(std::span<const Instruction> instructions);

    Values& variable(std::size_t index) { return slots[index]; }
    const Values& run();

private:
    std::span<const Instruction> program;
    std::vector<Values> slots;
};

}  // namespace lucida
