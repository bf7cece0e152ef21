/// What the checks of every kind share: calling batch methods, random inputs, and reporting.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/warp.h>

#include <fmt/core.h>

#include <functional>

#include "checks.h"

namespace lucida {
class Camera;
class Filter;
class Light;
class Material;
class Primitive;
class Sampler;
class Texture;
}  // namespace lucida

namespace lucida::checks {

/// Ends a check.
class Fault : public std::runtime_error {
public:
    template <class... Values>
    explicit Fault(fmt::format_string<const Values&...> pattern, const Values&... values)
        : std::runtime_error(fmt::format(pattern, values...)) {}
};

std::string text(Vec3 v);

/// Checks one set of parameter values.
class Trial {
public:
    Trial(Verdict& target, std::string changed, bool at_an_end)
        : extreme(at_an_end), verdict(target), setting(std::move(changed)) {}

    /// At the end of a range, lobes grow too narrow to integrate and shapes collapse, so fewer checks apply.
    const bool extreme;

    /// Any exception is the check's fault. A check that has failed is not run again.
    void check(const std::string& name, const std::function<void()>& body);
    /// Times `work` if the values are the object's own.
    void time(const std::string& function, int samples, const std::function<void()>& work);

private:
    Verdict& verdict;
    std::string setting;
};

/// The same numbers in every run.
class Dice {
public:
    float next() { return unit_float(hash(++count, 0x5eed)); }
    /// One time in eight, an end of [0, 1).
    float edgy() { return next() < 0.875F ? next() : next() < 0.5F ? 0 : below_one; }
    Vec2 pair() { return {next(), next()}; }
    Vec2 edgy_pair() { return {edgy(), edgy()}; }
    Vec3 direction() { return uniform_sphere(pair()); }

private:
    uint32_t count = 0;
};

/// `make(i)` for each i below `count`.
template <class Make>
auto several(int count, Make make) {
    std::vector<decltype(make(0))> values;
    values.reserve(count);
    for (int i = 0; i < count; ++i) values.push_back(make(i));
    return values;
}

inline bool is_unit(Vec3 v) { return abs(length(v) - 1) < 1e-3F; }
inline bool is_amount(float x) { return x >= 0 && x < infinity; }
inline bool is_amount(Color c) { return is_amount(c.r) && is_amount(c.g) && is_amount(c.b); }
inline bool agree(float a, float b, float share) { return abs(a - b) <= share * max(abs(a), abs(b)) + 1e-6F; }
inline bool agree(Color a, Color b, float share) {
    return agree(a.r, b.r, share) && agree(a.g, b.g, share) && agree(a.b, b.b, share);
}

/// Lanes for a batch of any one method.
class Buffers {
public:
    static constexpr int size = 512;

    Buffers(const Object& object, int row, int in_words, int out_words);

    Columns in, out, parameters;

private:
    std::vector<Word> storage;
};

/// One batch method of an object, called as core calls it.
template <class Interface, class In, class Out>
class Method {
public:
    using Pointer = void (Interface::*)(const Batch<In, Out>&) const;

    /// `row` picks one piece of a shape.
    Method(const Interface& target, Pointer pointer, int row = 0)
        : object(target), method(pointer), buffers(target, row, words_in<In>, words_in<Out>) {}

    std::vector<Out> operator()(const std::vector<In>& inputs) const {
        std::vector<Out> outputs(inputs.size());
        for (std::size_t first = 0; first < inputs.size(); first += Buffers::size) {
            const Batch<In, Out> batch = loaded(std::span(inputs).subspan(first));
            (object.*method)(batch);
            for (int i = 0; i < batch.count; ++i) outputs[first + i] = batch.out[i];
        }
        return outputs;
    }

    void time(Trial& trial, const std::string& name, const std::vector<In>& inputs) const {
        const Batch<In, Out> batch = loaded(inputs);
        trial.time(name, batch.count, [&] { (object.*method)(batch); });
    }

private:
    Batch<In, Out> loaded(std::span<const In> inputs) const {
        const int count = min(static_cast<int>(inputs.size()), Buffers::size);
        const Batch<In, Out> batch{count, {buffers.in}, {buffers.out}, buffers.parameters};
        for (int i = 0; i < count; ++i) batch.in.set(i, inputs[i]);
        return batch;
    }

    const Interface& object;
    Pointer method;
    Buffers buffers;
};

template <class Interface, class In, class Out>
Method(const Interface&, void (Interface::*)(const Batch<In, Out>&) const, int = 0) -> Method<Interface, In, Out>;

void examine(Trial& trial, const Camera& camera);
void examine(Trial& trial, const Filter& filter);
void examine(Trial& trial, const Light& light);
void examine(Trial& trial, const Material& material);
void examine(Trial& trial, const Primitive& primitive);
void examine(Trial& trial, const Sampler& sampler);
void examine(Trial& trial, const Texture& texture);

}  // namespace lucida::checks
