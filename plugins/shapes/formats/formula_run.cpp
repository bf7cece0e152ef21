#include "formula.h"

#include <lucida/math/functions.h>

namespace lucida {
namespace {

/// Interval arithmetic, without outward rounding: it guides a search that checks signs itself.
struct Range {
    float low = 0;
    float high = 0;
};

/// Stands for no bound, and unlike infinity gives zero in a product with zero.
constexpr float vast = 1e18F;

LUCIDA_KERNEL Range spanning(float a, float b, float c, float d) {
    return {min(min(a, b), min(c, d)), max(max(a, b), max(c, d))};
}
LUCIDA_KERNEL Range operator+(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
LUCIDA_KERNEL Range operator-(Range a, Range b) { return {a.low - b.high, a.high - b.low}; }
LUCIDA_KERNEL Range operator*(Range a, Range b) {
    return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}
LUCIDA_KERNEL Range operator/(Range a, Range b) {
    const bool has_zero = max(b.low, -b.high) <= 0;
    return a * Range{has_zero ? -vast : 1 / b.high, has_zero ? vast : 1 / b.low};
}

// The overloads for one number, which the ones below would hide.
using lucida::abs, lucida::atan2, lucida::cos, lucida::exp, lucida::floor, lucida::max, lucida::min, lucida::safe_sqrt,
    lucida::sin, lucida::square;

LUCIDA_KERNEL float safe_log(float x) { return log(max(x, 0.0F)); }

LUCIDA_KERNEL Range abs(Range a) { return {max(max(a.low, -a.high), 0.0F), max(-a.low, a.high)}; }
LUCIDA_KERNEL Range square(Range a) { return {square(abs(a).low), square(abs(a).high)}; }
LUCIDA_KERNEL Range safe_sqrt(Range a) { return {safe_sqrt(a.low), safe_sqrt(a.high)}; }
LUCIDA_KERNEL Range min(Range a, Range b) { return {min(a.low, b.low), min(a.high, b.high)}; }
LUCIDA_KERNEL Range max(Range a, Range b) { return {max(a.low, b.low), max(a.high, b.high)}; }
LUCIDA_KERNEL Range floor(Range a) { return {floor(a.low), floor(a.high)}; }
LUCIDA_KERNEL Range exp(Range a) { return {exp(a.low), exp(a.high)}; }
LUCIDA_KERNEL Range safe_log(Range a) { return {safe_log(a.low), safe_log(a.high)}; }

/// For a wave with these values at the range's ends, and a crest at the share `crest` of each turn.
LUCIDA_KERNEL Range wave(Range a, float first, float last, float crest) {
    const auto passes = [&](float share) LUCIDA_LAMBDA {
        return floor(a.high * (inv_pi / 2) - share) >= a.low * (inv_pi / 2) - share;
    };
    return {passes(crest + 0.5F) ? -1 : min(first, last), passes(crest) ? 1 : max(first, last)};
}
LUCIDA_KERNEL Range sin(Range a) { return wave(a, sin(a.low), sin(a.high), 0.25F); }
LUCIDA_KERNEL Range cos(Range a) { return wave(a, cos(a.low), cos(a.high), 0); }

LUCIDA_KERNEL Range atan2(Range y, Range x) {
    const Range corners =
        spanning(atan2(y.low, x.low), atan2(y.low, x.high), atan2(y.high, x.low), atan2(y.high, x.high));
    const bool meets_jump = max(x.low, max(y.low, -y.high)) <= 0;
    return {meets_jump ? -pi : corners.low, meets_jump ? pi : corners.high};
}

LUCIDA_KERNEL float get(const Numbers& values, int lane) { return values[lane]; }
LUCIDA_KERNEL Range get(const Ranges& values, int lane) { return {values.low[lane], values.high[lane]}; }
LUCIDA_KERNEL void put(Numbers& values, int lane, float value) { values[lane] = value; }
LUCIDA_KERNEL void put(Ranges& values, int lane, Range value) {
    values.low[lane] = value.low;
    values.high[lane] = value.high;
}

void fill(Numbers& values, float value) { values.fill(value); }
void fill(Ranges& values, float value) {
    values.low.fill(value);
    values.high.fill(value);
}

template <class Values>
LUCIDA_KERNEL void execute(Operation operation, Values& out, const Values& first, const Values& second) {
    const auto apply = [&](auto function) LUCIDA_LAMBDA {
        const auto lane = [&](int i) LUCIDA_LAMBDA { put(out, i, function(get(first, i), get(second, i))); };
#pragma omp simd
        for (int i = 0; i < block_size; ++i) lane(i);
    };
    switch (operation) {
        case Operation::variable:
        case Operation::constant:
            return;
        case Operation::add:
            return apply([](auto a, auto b) { return a + b; });
        case Operation::subtract:
            return apply([](auto a, auto b) { return a - b; });
        case Operation::multiply:
            return apply([](auto a, auto b) { return a * b; });
        case Operation::divide:
            return apply([](auto a, auto b) { return a / b; });
        case Operation::square:
            return apply([](auto a, auto) { return square(a); });
        case Operation::sqrt:
            return apply([](auto a, auto) { return safe_sqrt(a); });
        case Operation::abs:
            return apply([](auto a, auto) { return abs(a); });
        case Operation::min:
            return apply([](auto a, auto b) { return min(a, b); });
        case Operation::max:
            return apply([](auto a, auto b) { return max(a, b); });
        case Operation::floor:
            return apply([](auto a, auto) { return floor(a); });
        case Operation::exp:
            return apply([](auto a, auto) { return exp(a); });
        case Operation::log:
            return apply([](auto a, auto) { return safe_log(a); });
        case Operation::sin:
            return apply([](auto a, auto) { return sin(a); });
        case Operation::cos:
            return apply([](auto a, auto) { return cos(a); });
        case Operation::atan2:
            return apply([](auto a, auto b) { return atan2(a, b); });
    }
}

}  // namespace

template <class Values>
Evaluator<Values>::Evaluator(std::span<const Instruction> instructions)
    : program(instructions), slots(instructions.size()) {
    for (std::size_t i = 0; i < program.size(); ++i) fill(slots[i], program[i].value);
}

template <class Values>
[[gnu::flatten]] const Values& Evaluator<Values>::run() {
    Values* const values = slots.data();
    Values* out = values;
    for (const Instruction& step : program) execute(step.operation, *out++, values[step.a], values[step.b]);
    return slots.back();
}

template class Evaluator<Numbers>;
template class Evaluator<Ranges>;

}  // namespace lucida
