/// Matches what a scene gives an object to the parameters that its plugin declares.
#pragma once

#include <lucida/plugin/description.h>
#include <lucida/scene/node.h>

namespace lucida {

struct Made;

struct Argument {
    const Parameter* parameter = nullptr;
    const Property* property = nullptr;
    bool is_common = false;
    bool is_fallback = false;             ///< Taken from the parameter that this one `defaults_to`.
    std::shared_ptr<const Made> child{};  ///< For a nested object.
    std::string path{};                   ///< For a file.
};

/// Throws SceneError for a property that fits no parameter, and for a required parameter without one.
std::vector<Argument> match_arguments(const Node& node, const Declaration& declaration);

/// Writes a value that is no object into the member at `target`. Throws SceneError if it does not fit.
void write_value(const Argument& argument, void* target);

/// How messages name an object: `the shape "sphere"`.
std::string title_of(const Node& node);

}  // namespace lucida
