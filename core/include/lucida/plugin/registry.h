/// Finds and loads plugin libraries. Safe to call from any thread. Libraries are never unloaded.
#pragma once

#include <lucida/plugin/description.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

namespace lucida {

class PluginError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Plugin {
    Declaration declaration{};
    std::filesystem::path library{};
    std::span<const std::byte> cuda_code{};  ///< A second library within it; empty if it was built without.
};

class Registry {
public:
    /// Looks in the installation, then in LUCIDA_PLUGIN_PATH, `folders` and the user's data folder. Opens nothing yet.
    explicit Registry(const std::vector<std::filesystem::path>& folders = {});
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;
    ~Registry();

    /// The types whose libraries were found, sorted.
    std::vector<std::string> types(Kind kind) const;
    /// Opens the library on first use. The result lives as long as the registry. Throws PluginError for an unknown
    /// type, with the nearest name, and for a library that cannot be used.
    const Plugin& get(Kind kind, std::string_view type);
    /// Every plugin that opens; the warnings, and a message for each that does not, go to `problems`.
    std::vector<const Plugin*> all(std::vector<std::string>* problems = nullptr);

    /// Those that are searched, whether they exist or not. The first is the installation's.
    std::vector<std::filesystem::path> folders() const;
    /// A message for each library that the search passed over, for its name or as a duplicate. Show them to the user.
    const std::vector<std::string>& warnings() const;
    /// Opens a new or rebuilt library; `get` returns its plugin from then on. On PluginError the old one stays.
    const Plugin& reload(const std::filesystem::path& library);

private:
    struct State;
    std::unique_ptr<State> state;
};

/// The parameters that core reads for every plugin of a kind, beside the plugin's own: a shape's `to_world` and
/// material, a camera's film, a sampler's `sample_count`.
std::span<const Parameter> common_parameters(Kind kind);

}  // namespace lucida
