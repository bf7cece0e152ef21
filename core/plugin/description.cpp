#include <lucida/plugin/description.h>

#include <algorithm>
#include <cstring>

namespace lucida {
namespace {

template <class T>
T as(const void* member) {
    T value;
    std::memcpy(&value, member, sizeof value);
    return value;
}

std::array<double, 3> numbers_in(const void* member, ParameterType type) {
    switch (type) {
        case ParameterType::flag:
        case ParameterType::integer:
        case ParameterType::choice:
            return {static_cast<double>(as<int>(member))};
        case ParameterType::number:
            return {as<float>(member)};
        case ParameterType::color:
        case ParameterType::point:
        case ParameterType::vector:
            return {as<Vec3>(member).x, as<Vec3>(member).y, as<Vec3>(member).z};
        default:
            return {};
    }
}

}  // namespace

const Parameter* Declaration::find(std::string_view name) const {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

Parameter& Declaration::add(const void* defaults, const void* member, ParameterType value_type, std::string_view name,
                            std::string_view help, TextureUse use, Kind nested) {
    return parameters.emplace_back(Parameter{
        .name = name,
        .help = help,
        .type = value_type,
        .texture = use,
        .nested = nested,
        .offset = static_cast<std::size_t>(static_cast<const char*>(member) - static_cast<const char*>(defaults)),
        .default_numbers = numbers_in(member, value_type),
        .default_text = value_type == ParameterType::text ? as<std::string_view>(member) : std::string_view()});
}

Parameter& Declaration::add_choice(const void* defaults, const void* member, std::string_view name,
                                   std::string_view help, std::initializer_list<std::string_view> choices) {
    Parameter& parameter = add(defaults, member, ParameterType::choice, name, help);
    parameter.choices = choices;
    parameter.default_text = parameter.choices.at(static_cast<std::size_t>(parameter.default_numbers[0]));
    return parameter;
}

}  // namespace lucida
