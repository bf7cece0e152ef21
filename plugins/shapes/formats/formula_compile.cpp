#include "formula.h"
#include "scanner.h"

#include <lucida/scene/error.h>

#include <map>
#include <numbers>

namespace lucida {
namespace {

using Slot = uint32_t;
using Op = Operation;

/// Adds instructions, working out those on constants at once.
class Assembler {
public:
    Slot push(const Instruction& instruction) {
        if (program.size() == formula_instruction_limit) {
            throw FormatError("the formula is over the limit of " + std::to_string(formula_instruction_limit) +
                              " steps");
        }
        program.push_back(instruction);
        return static_cast<Slot>(program.size() - 1);
    }

    Slot number(float value) { return push({.value = value}); }
    Slot operator()(Operation operation, Slot a) { return (*this)(operation, a, a); }

    Slot operator()(Operation operation, Slot a, Slot b) {
        if (program[a].operation != Op::constant || program[b].operation != Op::constant)
            return push({operation, a, b});
        const std::array<Instruction, 3> folded{program[a], program[b], {operation, 0, 1}};
        return number(Evaluator<Numbers>(folded).run()[0]);
    }

    /// Whole exponents become products, which take negative bases and have tight ranges.
    Slot power(Slot base, Slot exponent) {
        const float value = program[exponent].value;
        if (program[exponent].operation != Op::constant || value != floor(value) || abs(value) > 1024) {
            return (*this)(Op::exp, (*this)(Op::multiply, (*this)(Op::log, base), exponent));
        }
        const Slot product = whole_power(base, static_cast<int>(abs(value)));
        return value < 0 ? (*this)(Op::divide, number(1), product) : product;
    }

    Program program;

private:
    Slot whole_power(Slot base, int exponent) {
        if (exponent < 2) return exponent == 0 ? number(1) : base;
        const Slot even = (*this)(Op::square, whole_power(base, exponent / 2));
        return exponent % 2 == 0 ? even : (*this)(Op::multiply, even, base);
    }
};

Slot other_leg(Assembler& op, Slot x) { return op(Op::sqrt, op(Op::subtract, op.number(1), op(Op::square, x))); }

struct Function {
    std::string_view name;
    std::size_t arguments = 1;  ///< Zero for two or more, taken in pairs.
    Slot (*build)(Assembler&, Slot, Slot) = nullptr;
};

template <Operation Which>
Slot plain(Assembler& op, Slot a, Slot b) {
    return op(Which, a, b);
}

constexpr std::array<Function, 17> functions{{
    {"sqrt", 1, plain<Op::sqrt>},
    {"abs", 1, plain<Op::abs>},
    {"floor", 1, plain<Op::floor>},
    {"exp", 1, plain<Op::exp>},
    {"log", 1, plain<Op::log>},
    {"ln", 1, plain<Op::log>},
    {"sin", 1, plain<Op::sin>},
    {"cos", 1, plain<Op::cos>},
    {"min", 0, plain<Op::min>},
    {"max", 0, plain<Op::max>},
    {"atan2", 2, plain<Op::atan2>},
    {"tan", 1, [](Assembler& op, Slot a, Slot) { return op(Op::divide, op(Op::sin, a), op(Op::cos, a)); }},
    {"atan", 1, [](Assembler& op, Slot a, Slot) { return op(Op::atan2, a, op.number(1)); }},
    {"asin", 1, [](Assembler& op, Slot a, Slot) { return op(Op::atan2, a, other_leg(op, a)); }},
    {"acos", 1, [](Assembler& op, Slot a, Slot) { return op(Op::atan2, other_leg(op, a), a); }},
    {"pow", 2, [](Assembler& op, Slot a, Slot b) { return op.power(a, b); }},
    {"mod", 2,
     [](Assembler& op, Slot a, Slot b) {
         return op(Op::subtract, a, op(Op::multiply, b, op(Op::floor, op(Op::divide, a, b))));
     }},
}};

/// By recursive descent:
///
///     formula = {name "=" sum ";"} sum ["=" sum]
///     sum     = product {("+" | "-") product}
///     product = factor {("*" | "/") factor}
///     factor  = ("+" | "-") factor | atom [("^" | "**") factor]
///     atom    = number | name | name "(" sum {"," sum} ")" | "(" sum ")"
class Parser {
public:
    Parser(std::string_view formula, std::span<const std::string_view> variables) : whole(formula), rest(formula) {
        for (const std::string_view name : variables) names[std::string(name)] = op.push({Op::variable});
    }

    Program parse(bool allow_equation) {
        rest = rest.substr(0, rest.find_last_not_of("; \t\r\n") + 1);
        while (rest.find(';') != std::string_view::npos) definition();
        Slot result = sum();
        if (allow_equation && take("=")) result = op(Op::subtract, result, sum());
        if (skip_spaces(); !rest.empty()) fail_expecting("an operator, such as *");
        if (result + 1 != op.program.size()) op.push({Op::max, result, result});
        return std::move(op.program);
    }

private:
    void definition() {
        const std::string name = take_name();
        if (name.empty() || !take("=")) fail_expecting("a definition, such as r = 2;");
        const Slot value = sum();
        if (!take(";")) fail_expecting("an operator or ;");
        names[name] = value;
    }

    Slot sum() {
        Slot value = product();
        for (bool plus = false; (plus = take("+")) || take("-");)
            value = op(plus ? Op::add : Op::subtract, value, product());
        return value;
    }

    Slot product() {
        Slot value = factor();
        for (bool times = false; (times = take("*")) || take("/");) {
            value = op(times ? Op::multiply : Op::divide, value, factor());
        }
        return value;
    }

    Slot factor() {
        if (++depth > formula_nesting_limit) {
            throw FormatError("the formula nests deeper than the limit of " + std::to_string(formula_nesting_limit));
        }
        Slot value = 0;
        if (take("-")) {
            const Slot zero = op.number(0);
            value = op(Op::subtract, zero, factor());
        } else if (take("+")) {
            value = factor();
        } else {
            value = atom();
            if (take("^") || take("**")) value = op.power(value, factor());
        }
        --depth;
        return value;
    }

    Slot atom() {
        if (take("(")) {
            const Slot value = sum();
            if (!take(")")) fail_expecting("an operator or )");
            return value;
        }
        if (const std::string name = take_name(); !name.empty()) return named(name);
        float value = 0;
        const auto [last, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        if (error != std::errc()) fail_expecting("a number, a name or (");
        rest.remove_prefix(static_cast<std::size_t>(last - rest.data()));
        return op.number(value);
    }

    Slot named(const std::string& name) {
        if (const auto found = names.find(name); found != names.end()) return found->second;
        if (name == "pi") return op.number(pi);
        if (name == "e") return op.number(std::numbers::e_v<float>);
        const auto* const function = std::ranges::find(functions, name, &Function::name);
        if (function != functions.end()) return call(*function);
        std::vector<std::string_view> known{"pi"};
        for (const auto& entry : names) known.emplace_back(entry.first);
        for (const Function& entry : functions) known.push_back(entry.name);
        throw FormatError("unknown name " + Scanner::quoted(name) + " in the formula" + suggestion(name, known));
    }

    Slot call(const Function& function) {
        if (!take("(")) fail_expecting("( after " + std::string(function.name));
        std::vector<Slot> given{sum()};
        while (take(",")) given.push_back(sum());
        if (!take(")")) fail_expecting("an operator or )");
        if (function.arguments == 0 ? given.size() < 2 : given.size() != function.arguments) {
            throw FormatError(std::string(function.name) + " cannot take " + std::to_string(given.size()) +
                              (given.size() == 1 ? " argument" : " arguments"));
        }
        Slot value = function.build(op, given.front(), given[given.size() > 1 ? 1 : 0]);
        for (std::size_t i = 2; i < given.size(); ++i) value = function.build(op, value, given[i]);
        return value;
    }

    void skip_spaces() { rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size())); }

    bool take(std::string_view symbol) {
        skip_spaces();
        const bool found = rest.starts_with(symbol);
        rest.remove_prefix(found ? symbol.size() : 0);
        return found;
    }

    std::string take_name() {
        skip_spaces();
        std::string name;
        for (; !rest.empty(); rest.remove_prefix(1)) {
            const char c = rest.front();
            const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
            if (!is_letter && (name.empty() || c < '0' || c > '9')) break;
            name += c;
        }
        return name;
    }

    [[noreturn]] void fail_expecting(const std::string& wanted) const {
        if (rest.empty()) throw FormatError("the formula ends where it needs " + wanted);
        throw FormatError("at letter " + std::to_string(rest.data() - whole.data() + 1) + " of the formula, " +
                          Scanner::quoted(rest) + " stands where it needs " + wanted);
    }

    std::string_view whole;
    std::string_view rest;
    Assembler op;
    std::map<std::string, Slot> names;
    int depth = 0;
};

}  // namespace

Program compile_formula(std::string_view text, std::span<const std::string_view> variables, bool allow_equation) {
    return Parser(text, variables).parse(allow_equation);
}

}  // namespace lucida
