#include <lucida/plugin/parameter_text.h>

#include <fmt/format.h>

namespace lucida {
namespace {

using enum ParameterType;

std::vector<std::string_view> tags_for_value(const Parameter& parameter) {
    switch (parameter.type) {
        case flag:
            return {"boolean"};
        case integer:
            return {"integer"};
        case number:
            if (parameter.texture == TextureUse::none) return {"float", "integer"};
            return {"float", "integer", "rgb", "srgb", "spectrum"};
        case color:
            return {"rgb", "srgb", "spectrum", "blackbody", "float", "integer"};
        case point:
            return {"point", "vector"};
        case vector:
            return {"vector", "point"};
        case text:
        case file:
        case choice:
            return {"string"};
        case transform:
            return {"transform"};
        case motion:
            return {"transform", "animation"};
        default:
            return {tag_of(parameter.nested)};
    }
}

}  // namespace

std::vector<std::string_view> tags_for(const Parameter& parameter) {
    std::vector<std::string_view> tags = tags_for_value(parameter);
    if (!parameter.names.empty()) tags.emplace_back("string");
    if (parameter.texture != TextureUse::none && parameter.type != slope) tags.emplace_back("texture");
    return tags;
}

std::string type_text(const Parameter& parameter) {
    std::string words(tags_for_value(parameter).front());
    if (parameter.type == file) words += " (a file)";
    if (parameter.type == objects) words += " (several)";
    if (parameter.type == motion) words += " or animation";
    if (!parameter.names.empty()) words += " or string";
    if (parameter.texture != TextureUse::none && parameter.type != slope) words += " or texture";
    return words;
}

std::string default_text(const Parameter& parameter) {
    if (parameter.is_required) return "required";
    if (!parameter.fallback.empty()) return fmt::format("as {}", parameter.fallback);
    const auto& [x, y, z] = parameter.default_numbers;
    switch (parameter.type) {
        case flag:
            return x != 0 ? "true" : "false";
        case integer:
            return fmt::format("{:.0f}", x);
        case color:
            if (x != y || y != z) return fmt::format("{:g}, {:g}, {:g}", x, y, z);
            [[fallthrough]];
        case number:
            return fmt::format("{}", static_cast<float>(x));
        case point:
        case vector:
            return fmt::format("{:g}, {:g}, {:g}", x, y, z);
        default:
            return std::string(parameter.default_text);
    }
}

std::string range_text(const Parameter& parameter) {
    std::vector<std::string> parts(parameter.choices.begin(), parameter.choices.end());
    if (is_finite(parameter.low) && is_finite(parameter.high)) {
        parts.push_back(fmt::format("{} to {}", parameter.low, parameter.high));
    } else if (is_finite(parameter.low)) {
        parts.push_back(fmt::format("at least {}", parameter.low));
    } else if (is_finite(parameter.high)) {
        parts.push_back(fmt::format("at most {}", parameter.high));
    }
    for (const NamedNumber& named : parameter.names) parts.emplace_back(named.name);
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace lucida
