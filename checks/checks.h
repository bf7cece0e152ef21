/// The checks that `lucida plugin test` and the test suites run on a plugin.
#pragma once

#include <lucida/plugin/registry.h>
#include <lucida/scene/node.h>

namespace lucida::checks {

struct Outcome {
    std::string check{};
    std::string fault{};  ///< The first that was found, in plain words. Empty if the check passed.
};

struct Timing {
    std::string function{};
    double nanoseconds = 0;  ///< For one sample, on one thread.
};

struct Verdict {
    /// Only the checks that apply to the plugin.
    std::vector<Outcome> outcomes{};
    std::vector<Timing> timings{};
    int settings = 0;  ///< How many sets of parameter values were tried.

    /// A line for each fault.
    std::string faults() const;
};

/// Checks an object as it stands, and with its parameters varied over their declared ranges.
Verdict check(Registry& registry, const Node& object);

/// The first object of a plugin's type in `examples`, or else one with its defaults.
Node example_of(const Declaration& declaration, const ResolvedScene& examples = {});

}  // namespace lucida::checks
