/// The values with which a plugin is tried.
#pragma once

#include <lucida/plugin/description.h>
#include <lucida/scene/node.h>

namespace lucida::checks {

struct Setting {
    Node object{};
    std::string changed{};  ///< Such as "alpha = 0.5"; empty for the object as it was given.
    bool extreme = false;   ///< Whether a number stands at an end of its range.
};

/// The object itself; each flag and choice; mixes of values from within the ranges; and each end of each range.
std::vector<Setting> settings_of(const Declaration& declaration, const Node& object);

}  // namespace lucida::checks
