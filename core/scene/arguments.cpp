#include "scene/arguments.h"

#include <lucida/plugin/registry.h>

#include "trace/motion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lucida {
namespace {

using enum ParameterType;

const std::string& name_in_file(const Property& property) {
    return property.old_name.empty() ? property.name : property.old_name;
}

bool takes(const Parameter& parameter, Kind kind) {
    const bool nests = parameter.type == object || parameter.type == objects || parameter.texture != TextureUse::none;
    return nests && parameter.nested == kind;
}

class Matcher {
public:
    Matcher(const Node& given, const Declaration& declaration)
        : node(given), lists{common_parameters(given.kind), declaration.parameters} {}

    std::vector<Argument> match() {
        // Names go first, so that an object without one takes a parameter that no other claims.
        std::vector<const Property*> unnamed;
        for (const Property& property : node.properties) {
            const auto named = [&](const Parameter& p) { return p.name == property.name && p.type != objects; };
            if (!add(property, named)) unnamed.push_back(&property);
        }
        for (const Property* property : unnamed) add_by_kind(*property);
        for (const Parameter& parameter : lists[1]) complete(parameter);
        return std::move(arguments);
    }

private:
    template <class Test>
    bool add(const Property& property, const Test& fits) {
        for (const auto& list : lists) {
            if (const auto found = std::ranges::find_if(list, fits); found != list.end()) {
                arguments.push_back({&*found, &property, &list == lists.data()});
                return true;
            }
        }
        return false;
    }

    const Argument* argument_for(std::string_view name) const {
        const auto found = std::ranges::find(arguments, name, [](const Argument& a) { return a.parameter->name; });
        return found == arguments.end() ? nullptr : &*found;
    }

    void add_by_kind(const Property& property) {
        const auto* const child = std::get_if<NodePtr>(&property.value);
        const auto free = [&](const Parameter& p) {
            return takes(p, (*child)->kind) && (p.takes_any_name || property.name.empty()) &&
                   (p.type == objects || argument_for(p.name) == nullptr);
        };
        if (child != nullptr && add(property, free)) return;

        std::vector<std::string_view> names;
        bool has_any_name = false;
        for (const auto& list : lists) {
            for (const Parameter& p : list) {
                names.push_back(p.name);
                has_any_name |= child != nullptr && takes(p, (*child)->kind) && p.takes_any_name;
            }
        }
        if (property.name.empty() || has_any_name) {
            throw SceneError(property.origin,
                             fmt::format("{} has no place for {}<{}>", title_of(node),
                                         has_any_name ? "another " : "a nested ", tag_of((*child)->kind)));
        }
        throw SceneError(property.origin, fmt::format("{} has no parameter \"{}\"{}", title_of(node),
                                                      name_in_file(property), suggestion(property.name, names)));
    }

    void complete(const Parameter& parameter) {
        if ((!parameter.is_required && parameter.fallback.empty()) || argument_for(parameter.name) != nullptr) return;
        if (const Argument* other = argument_for(parameter.fallback)) {
            arguments.push_back({.parameter = &parameter, .property = other->property, .is_fallback = true});
        } else if (parameter.is_required) {
            const std::string what = takes(parameter, parameter.nested)
                                         ? fmt::format("a nested <{}>", tag_of(parameter.nested))
                                         : fmt::format("\"{}\"", parameter.name);
            throw SceneError(node.origin, fmt::format("{} needs {}", title_of(node), what));
        }
    }

    const Node& node;
    std::array<std::span<const Parameter>, 2> lists;
    std::vector<Argument> arguments;
};

bool equal_but_for_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

/// Reads one property as the type that its parameter has.
class Reader {
public:
    explicit Reader(const Argument& argument) : parameter(*argument.parameter), property(*argument.property) {}

    template <class T>
    const T& exactly(std::string_view tag) const {
        if (const T* value = as<T>()) return *value;
        refuse(fmt::format("must be {}", tag));
    }

    int whole_number() const {
        const double value = as<double>() ? *as<double>() : static_cast<double>(exactly<std::int64_t>("an <integer>"));
        if (value != std::floor(value) || std::abs(value) > std::numeric_limits<int>::max()) {
            refuse(fmt::format("must be a whole number below 2^31, not \"{}\"", text_of(value)));
        }
        check_range(value);
        return static_cast<int>(value);
    }

    float real_number() const {
        if (as<std::string>() && !parameter.names.empty()) {
            std::vector<std::string_view> names;
            for (const NamedNumber& entry : parameter.names) names.push_back(entry.name);
            return parameter.names[choice_among(names)].value;
        }
        if (parameter.texture != TextureUse::none) return luminance(color_value("a <float> or a <texture>"));
        const double value =
            as<std::int64_t>() ? static_cast<double>(*as<std::int64_t>()) : exactly<double>("a <float>");
        check_range(finite(value));
        return finite(value);
    }

    Color color_value(std::string_view tags) const {
        if (const auto* spectrum = as<Spectrum>())
            return parameter.is_emission ? spectrum->emission : spectrum->reflectance;
        if (as<double>()) return finite(*as<double>());
        if (as<std::int64_t>()) return static_cast<float>(*as<std::int64_t>());
        const auto value = exactly<Color>(tags);
        finite(double{value.r} + value.g + value.b);
        return value;
    }

    Vec3 triple() const {
        const auto& value = exactly<Vec3d>("a <point> or a <vector>");
        return {finite(value[0]), finite(value[1]), finite(value[2])};
    }

    int choice_among(std::span<const std::string_view> names) const {
        const auto& value = exactly<std::string>("a <string>");
        const auto found = std::ranges::find_if(names, [&](auto name) { return equal_but_for_case(name, value); });
        if (found != names.end()) return static_cast<int>(found - names.begin());
        const std::string nearest = suggestion(value, names);
        refuse(fmt::format("cannot be \"{}\"{}", value,
                           nearest.empty() ? fmt::format("; it takes {}", fmt::join(names, ", ")) : nearest));
    }

    Matrix matrix() const {
        const auto& value =
            exactly<Matrix>(as<Animation>() ? "a <transform>; only shapes and cameras move" : "a <transform>");
        for (const auto& row : value.rows) std::ranges::for_each(row, [this](double x) { finite(x); });
        return value;
    }

    Motion motion_value() const { return as<Animation>() ? Motion::from(*as<Animation>()) : Motion{.fixed = matrix()}; }

    [[noreturn]] void refuse(std::string_view why) const {
        const std::string_view name = property.name.empty() ? parameter.name : name_in_file(property);
        throw SceneError(property.origin, fmt::format("\"{}\" {}", name, why));
    }

private:
    template <class T>
    const T* as() const {
        return std::get_if<T>(&property.value);
    }

    std::string text_of(double value) const {
        return property.written.empty() ? fmt::to_string(value) : property.written;
    }

    float finite(double value) const {
        if (!is_finite(static_cast<float>(value))) refuse(fmt::format("is too large: \"{}\"", text_of(value)));
        return static_cast<float>(value);
    }

    void check_range(double value) const {
        if (value < parameter.low)
            refuse(fmt::format("must be at least {}, not \"{}\"", parameter.low, text_of(value)));
        if (value > parameter.high)
            refuse(fmt::format("must be at most {}, not \"{}\"", parameter.high, text_of(value)));
    }

    const Parameter& parameter;
    const Property& property;
};

}  // namespace

std::string title_of(const Node& node) { return fmt::format("the {} \"{}\"", tag_of(node.kind), node.type); }

std::vector<Argument> match_arguments(const Node& node, const Declaration& declaration) {
    std::vector<Argument> arguments = Matcher(node, declaration).match();
    for (const Argument& argument : arguments) {
        const auto* const child = std::get_if<NodePtr>(&argument.property->value);
        if (child != nullptr && !takes(*argument.parameter, (*child)->kind)) {
            Reader(argument).refuse(fmt::format("cannot be a <{}>", tag_of((*child)->kind)));
        }
        if (argument.parameter->type == file) Reader(argument).exactly<std::string>("a <string>");
    }
    return arguments;
}

void write_value(const Argument& argument, void* target) {
    const Reader reader(argument);
    const auto put = [target](const auto& value) { std::memcpy(target, &value, sizeof value); };
    switch (argument.parameter->type) {
        case flag:
            return put(Flag(reader.exactly<bool>("a <boolean>")));
        case integer:
            return put(reader.whole_number());
        case number:
            return put(reader.real_number());
        case color:
            return put(reader.color_value("an <rgb>, a <spectrum> or a <float>"));
        case point:
        case vector:
            return put(reader.triple());
        case text:
            return put(std::string_view(reader.exactly<std::string>("a <string>")));
        case file:
            return put(std::string_view(argument.path));
        case choice:
            return put(reader.choice_among(argument.parameter->choices));
        case transform:
            return put(argument.is_fallback ? reader.motion_value().first() : reader.matrix().affine());
        case motion:
            *static_cast<Motion*>(target) = reader.motion_value();
            return;
        case slope:
        case object:
        case objects:
            reader.refuse(fmt::format("must be a <{}>", tag_of(argument.parameter->nested)));
    }
}

}  // namespace lucida
