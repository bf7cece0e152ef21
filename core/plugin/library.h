/// Opens one plugin library.
#pragma once

#include <lucida/plugin/registry.h>

#include <optional>

namespace lucida {

/// What a library's file name, `<tag>_<type>.so`, says it holds.
struct PluginName {
    Kind kind = Kind::primitive;
    std::string type{};

    static std::optional<PluginName> of(const std::filesystem::path& library);
    /// As in messages: `bsdf "diffuse"`.
    std::string text() const;
    friend auto operator<=>(const PluginName&, const PluginName&) = default;
};

enum class Opening {
    in_place,
    /// From a copy, which a child process tries first. The file may then be overwritten, or be opened again for its
    /// new code, and a library that fails while it starts does no harm.
    guarded,
};

/// Throws PluginError, with a message that begins with the file's name.
Plugin open_library(const std::filesystem::path& file, const PluginName& name, Opening opening);

/// These open a library for good, and give its entry point. They throw the cause alone.
const void* open_entry(const std::filesystem::path& file, const std::string& symbol);
const void* open_cuda_code(const Plugin& plugin);

/// The folder of the built-in plugins, beside liblucida.
std::filesystem::path installed_plugins();

}  // namespace lucida
