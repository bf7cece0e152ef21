/// One plugin object, made without a scene and asked one sample at a time.
#pragma once

#include <lucida/bitmap.h>
#include <lucida/plugin/registry.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <variant>

namespace lucida::test {

/// A string is a choice, a named number or text.
using Setting = std::variant<float, int, Color, Vec2, Vec3, Affine, std::string>;
using Settings = std::map<std::string, Setting, std::less<>>;

template <class Interface>
class Specimen final : Setup {
public:
    /// `picture` stands for every image file.
    explicit Specimen(std::string_view type, Settings values = {}, Bitmap picture = {})
        : settings(std::move(values)), image(std::move(picture)) {
        static Registry registry;
        declaration = &registry.get(Interface::kind, type).declaration;
        made.reset(static_cast<Interface*>(declaration->create(*this)));
        for (const Word word : made->rows) parameters.insert(parameters.end(), block_size, word);
    }

    const Interface* operator->() const { return made.get(); }

    template <class In, class Out>
    Out operator()(void (Interface::*method)(const Batch<In, Out>&) const, std::type_identity_t<In> input) {
        Block<In> in;
        Block<Out> out;
        in.lanes().set(0, input);
        (*made.*method)({1, in.lanes(), out.lanes(), {parameters.data(), 0, made->row_words}});
        return out.lanes()[0];
    }

    std::vector<std::string> warnings;

private:
    bool given(std::string_view name) const override { return settings.contains(name); }
    [[noreturn]] void fail(std::string_view /*parameter*/, std::string_view cause) const override {
        throw std::runtime_error(std::string(cause));
    }
    void warn(std::string_view cause) override { warnings.emplace_back(cause); }
    const Bitmap& bitmap(std::string_view /*path*/) override { return image; }
    float aspect() const override { return 1; }
    void* allocate_bytes(std::size_t size) override { return memory.emplace_back(size).data(); }
    const Object& object(ObjectId /*id*/) const override { throw std::logic_error("a specimen nests nothing"); }

    void assign(void* target, std::vector<TextureSlot>& /*slots*/) override {
        for (const auto& [name, setting] : settings) {
            const Parameter* parameter = declaration->find(name);
            if (parameter == nullptr) fail(name, "no parameter " + name);
            std::visit([&](const auto& value) { write(static_cast<char*>(target), *parameter, value); }, setting);
        }
    }

    template <class T>
    static void write(char* target, const Parameter& parameter, const T& value) {
        std::memcpy(target + parameter.offset, &value, sizeof value);
    }

    static void write(char* target, const Parameter& parameter, const std::string& word) {
        if (parameter.type == ParameterType::choice) {
            write(target, parameter,
                  static_cast<int>(std::ranges::find(parameter.choices, word) - parameter.choices.begin()));
        } else if (parameter.type == ParameterType::number) {
            write(target, parameter, std::ranges::find(parameter.names, word, &NamedNumber::name)->value);
        } else {
            write(target, parameter, std::string_view(word));
        }
    }

    Settings settings;
    Bitmap image;
    const Declaration* declaration = nullptr;
    std::deque<std::vector<std::byte>> memory;
    std::unique_ptr<Interface> made;
    std::vector<Word> parameters;
};

inline std::array<float, 3> numbers(float x) { return {x, x, x}; }
inline std::array<float, 3> numbers(Color c) { return {c.r, c.g, c.b}; }
inline std::array<float, 3> numbers(Vec3 v) { return {v.x, v.y, v.z}; }

/// Empty if the two agree to within `tolerance` times the largest expected number.
inline std::string difference(std::array<float, 3> actual, std::array<float, 3> expected, float tolerance = 1e-4F) {
    const float limit = tolerance * max(abs(expected[0]), max(abs(expected[1]), abs(expected[2])));
    for (int i = 0; i < 3; ++i) {
        if (!(abs(actual[i] - expected[i]) <= limit))
            return std::to_string(actual[i]) + " should be " + std::to_string(expected[i]);
    }
    return {};
}

}  // namespace lucida::test

#define VERIFY_NEAR(actual, expected, tolerance)                                             \
    do {                                                                                     \
        const std::string fault = difference(numbers(actual), numbers(expected), tolerance); \
        QVERIFY2(fault.empty(), fault.c_str());                                              \
    } while (false)
