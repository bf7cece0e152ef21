#include <lucida/plugin/registry.h>
#include <lucida/scene/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "plugin/library.h"
#include "plugin/unsupported.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Empty entries and relative homes are dropped, since they would stand for the working directory.
std::vector<fs::path> search_folders(const std::vector<fs::path>& given) {
    std::vector<fs::path> wanted{installed_plugins()};
    std::istringstream list(environment("LUCIDA_PLUGIN_PATH"));
    for (std::string entry; std::getline(list, entry, ':');) wanted.emplace_back(entry);
    wanted.insert(wanted.end(), given.begin(), given.end());
    fs::path data = environment("XDG_DATA_HOME");
    if (!data.is_absolute()) data = fs::path(environment("HOME")) / ".local/share";
    if (data.is_absolute()) wanted.push_back(data / "lucida/plugins");

    std::vector<fs::path> folders;
    for (const fs::path& entry : wanted) {
        if (entry.empty()) continue;
        std::error_code unreachable;
        const fs::path folder = fs::weakly_canonical(fs::absolute(entry), unreachable);
        if (!unreachable && std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
    }
    return folders;
}

std::set<fs::path> libraries_in(const fs::path& folder) {
    std::set<fs::path> found;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().extension() == ".so" && !entry.is_directory(missing)) found.insert(entry.path());
    }
    return found;
}

std::string misnamed(const fs::path& library) {
    return fmt::format("{}: not used: a plugin's library is named <tag>_<type>.so, such as bsdf_velvet.so",
                       library.string());
}

std::string duplicate(const fs::path& library, const PluginName& name, const fs::path& first) {
    return fmt::format("{}: not used: duplicate name; the {} comes from {}", library.string(), name.text(),
                       first.string());
}

struct Entry {
    explicit Entry(fs::path file) : library(std::move(file)) {}

    const fs::path library;
    /// Held while the library opens, so that only those who want this plugin wait for it.
    std::mutex mutex;
    /// The last is in use. Scenes may still hold the earlier ones.
    std::list<Plugin> versions;
};

}  // namespace

struct Registry::State {
    std::vector<fs::path> folders;
    std::vector<std::string> warnings;
    mutable std::mutex mutex;  ///< For the map; its entries are never removed.
    std::map<PluginName, Entry> entries;

    Entry* find(const PluginName& name) {
        const std::lock_guard lock(mutex);
        const auto found = entries.find(name);
        return found == entries.end() ? nullptr : &found->second;
    }
};

Registry::Registry(const std::vector<fs::path>& folders) : state(std::make_unique<State>()) {
    for (const fs::path& folder : folders) {
        std::error_code missing;
        if (!fs::is_directory(folder, missing)) state->warnings.push_back(folder.string() + ": no such plugin folder");
    }
    state->folders = search_folders(folders);
    for (const fs::path& folder : state->folders) {
        for (const fs::path& library : libraries_in(folder)) {
            const auto name = PluginName::of(library);
            if (!name) {
                state->warnings.push_back(misnamed(library));
            } else if (const auto [at, added] = state->entries.try_emplace(*name, library); !added) {
                state->warnings.push_back(duplicate(library, *name, at->second.library));
            }
        }
    }
}

Registry::~Registry() = default;

std::vector<fs::path> Registry::folders() const { return state->folders; }

const std::vector<std::string>& Registry::warnings() const { return state->warnings; }

std::vector<std::string> Registry::types(Kind kind) const {
    const std::lock_guard lock(state->mutex);
    std::vector<std::string> found;
    for (const auto& [name, entry] : state->entries) {
        if (name.kind == kind) found.push_back(name.type);
    }
    return found;
}

const Plugin& Registry::get(Kind kind, std::string_view type) {
    const PluginName name{kind, std::string(type)};
    Entry* entry = state->find(name);
    if (entry == nullptr) {
        if (const auto reason = why_unsupported(kind, type)) {
            throw PluginError(fmt::format("Mitsuba's {} is not supported: {}", name.text(), *reason));
        }
        const std::vector<std::string> known = types(kind);
        const std::vector<std::string_view> valid(known.begin(), known.end());
        throw PluginError(fmt::format("unknown {} type \"{}\"{}", tag_of(kind), type, suggestion(type, valid)));
    }
    const std::lock_guard lock(entry->mutex);
    if (entry->versions.empty()) {
        const bool built_in = entry->library.parent_path() == state->folders.front();
        entry->versions.push_back(open_library(entry->library, name, built_in ? Opening::in_place : Opening::guarded));
    }
    return entry->versions.back();
}

std::vector<const Plugin*> Registry::all(std::vector<std::string>* problems) {
    if (problems != nullptr) problems->insert(problems->end(), state->warnings.begin(), state->warnings.end());
    std::vector<const Plugin*> plugins;
    for (std::size_t index = 0; index < kind_tags.size(); ++index) {
        const auto kind = static_cast<Kind>(index);
        for (const std::string& type : types(kind)) {
            try {
                plugins.push_back(&get(kind, type));
            } catch (const PluginError& error) {
                if (problems != nullptr) problems->emplace_back(error.what());
            }
        }
    }
    return plugins;
}

const Plugin& Registry::reload(const fs::path& library) {
    const fs::path file = fs::weakly_canonical(fs::absolute(library).parent_path()) / library.filename();
    const auto name = PluginName::of(file);
    if (!name) throw PluginError(misnamed(file));
    if (const Entry* known = state->find(*name); known != nullptr && known->library != file) {
        throw PluginError(duplicate(file, *name, known->library));
    }
    Plugin plugin = open_library(file, *name, Opening::guarded);

    std::unique_lock map_lock(state->mutex);
    Entry& entry = state->entries.try_emplace(*name, file).first->second;
    map_lock.unlock();
    const std::lock_guard lock(entry.mutex);
    return entry.versions.emplace_back(std::move(plugin));
}

}  // namespace lucida
