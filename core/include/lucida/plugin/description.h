/// A plugin declares each parameter once. The parser, its messages, forms, the schema and the manual read it here.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/transform.h>
#include <lucida/plugin/object.h>

#include <initializer_list>

namespace lucida {

/// A yes or no as wide as a lane. Kernels that read a `bool` member do not vectorise.
struct Flag {
    uint32_t value = 0;

    LUCIDA_KERNEL constexpr Flag(bool set = false) : value(set ? 1 : 0) {}
    LUCIDA_KERNEL constexpr operator bool() const { return value != 0; }
};

/// A transform that may be an `<animation>`; core applies it for shapes and cameras.
struct Motion;

/// With the member's type beside each.
enum class ParameterType {
    flag,       ///< Flag
    integer,    ///< int
    number,     ///< float
    color,      ///< Color
    slope,      ///< Vec2, from a texture
    point,      ///< Vec3
    vector,     ///< Vec3
    text,       ///< std::string_view
    file,       ///< std::string_view: the path of a file that exists, with a zero byte after it
    choice,     ///< an enum of the size of int, numbered as its names are listed
    transform,  ///< Affine
    motion,     ///< Motion
    object,     ///< Ref<Interface>
    objects,    ///< std::span<const Ref<Interface>>
};

struct NamedNumber {
    std::string_view name;
    float value = 0;
};

struct Parameter {
    std::string_view name{};
    std::string_view help{};
    ParameterType type = ParameterType::number;
    TextureUse texture = TextureUse::none;
    Kind nested = Kind::texture;  ///< What an `object`, `objects` or textured parameter takes.
    std::size_t offset = 0;

    /// A flag, number or choice is the first of these.
    std::array<double, 3> default_numbers{};
    std::string_view default_text{};
    float low = -infinity;
    float high = infinity;
    std::vector<std::string_view> choices{};
    std::span<const NamedNumber> names{};
    std::string_view fallback{};
    bool is_required = false;
    bool is_emission = false;
    bool takes_any_name = false;

    /// Other values are refused. For colours and textured numbers it only guides sliders and tests.
    Parameter& range(float from, float to) { return low = from, high = to, *this; }
    Parameter& at_least(float from) { return low = from, *this; }
    Parameter& required() { return is_required = true, *this; }
    /// A spectrum given here is a light's, and is not weighted by D65.
    Parameter& emission() { return is_emission = true, *this; }
    /// Takes a nested object whatever its `name`. Those without a name always fill the first free parameter.
    Parameter& any_name() { return takes_any_name = true, *this; }
    /// Lets a `<string>` stand for a number. The list must be static.
    Parameter& named(std::span<const NamedNumber> list) { return names = list, *this; }
    /// When not given, takes what the scene gives for another parameter.
    Parameter& defaults_to(std::string_view other) { return fallback = other, *this; }
};

struct Declaration {
    Kind kind = Kind::primitive;
    std::string_view type{};
    std::string_view summary{};
    std::vector<Parameter> parameters{};
    /// The caller owns the result.
    Object* (*create)(Setup&) = nullptr;

    const Parameter* find(std::string_view name) const;
    /// `member` is the parameter in `defaults`, a struct as its initialisers leave it.
    Parameter& add(const void* defaults, const void* member, ParameterType value_type, std::string_view name,
                   std::string_view help, TextureUse use = TextureUse::none, Kind nested = Kind::texture);
    Parameter& add_choice(const void* defaults, const void* member, std::string_view name, std::string_view help,
                          std::initializer_list<std::string_view> choices);
};

/// What `static void describe(Description<T>&)` fills in. Defaults are T's member initialisers; all text must be
/// literals. Members of T's bases may be named too.
template <class T>
class Description {
    using enum ParameterType;
    using Text = std::string_view;
    template <class Member>
    using Of = std::type_identity_t<Member> T::*;

public:
    explicit Description(Declaration& declaration) : target(declaration) {}

    void summary(Text sentence) { target.summary = sentence; }

    Parameter& value(Of<Flag> m, Text name, Text help) { return add(m, flag, name, help); }
    Parameter& value(Of<int> m, Text name, Text help) { return add(m, integer, name, help); }
    Parameter& value(Of<float> m, Text name, Text help) { return add(m, number, name, help); }
    Parameter& value(Of<Color> m, Text name, Text help) { return add(m, color, name, help); }
    Parameter& value(Of<Text> m, Text name, Text help) { return add(m, text, name, help); }
    Parameter& value(Of<Affine> m, Text name, Text help) { return add(m, transform, name, help); }
    Parameter& value(Of<Motion> m, Text name, Text help) { return add(m, motion, name, help); }
    Parameter& position(Of<Vec3> m, Text name, Text help) { return add(m, point, name, help); }
    Parameter& direction(Of<Vec3> m, Text name, Text help) { return add(m, vector, name, help); }
    Parameter& path(Of<Text> m, Text name, Text help) { return add(m, file, name, help).required(); }

    /// Kernels see the texture's value at their point; `prepare` sees its average.
    Parameter& textured(Of<Color> m, Text name, Text help) { return add(m, color, name, help, TextureUse::color); }
    Parameter& textured(Of<float> m, Text name, Text help) { return add(m, number, name, help, TextureUse::number); }
    Parameter& opacity(Of<float> m, Text name, Text help) { return add(m, number, name, help, TextureUse::opacity); }
    Parameter& gradient(Of<Vec2> m, Text name, Text help) { return add(m, slope, name, help, TextureUse::slope); }

    template <class Enum, class Owner>
        requires(std::is_enum_v<Enum> && sizeof(Enum) == sizeof(int))
    Parameter& one_of(Enum Owner::* m, Text name, std::initializer_list<Text> names, Text help) {
        return target.add_choice(&defaults, &(defaults.*m), name, help, names);
    }

    template <class Interface, class Owner>
    Parameter& nested(Ref<Interface> Owner::* m, Text name, Text help) {
        return add(m, object, name, help, TextureUse::none, Interface::kind);
    }
    template <class Interface, class Owner>
    Parameter& nested(std::span<const Ref<Interface>> Owner::* m, Text name, Text help) {
        return add(m, objects, name, help, TextureUse::none, Interface::kind).any_name();
    }

private:
    template <class Pointer>
    Parameter& add(Pointer m, ParameterType type, Text name, Text help, TextureUse use = TextureUse::none,
                   Kind kind = Kind::texture) {
        return target.add(&defaults, &(defaults.*m), type, name, help, use, kind);
    }

    Declaration& target;
    T defaults{};
};

}  // namespace lucida
