#include "command.h"

#include <lucida/plugin/registry.h>
#include <lucida/scene/error.h>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <csignal>

namespace lucida::cli {

void Arguments::add(const std::string& names, const std::string& placeholder, const std::string& help, Reader read,
                    Count count) {
    const auto read_all = [read = std::move(read), name = names.substr(names.rfind(',') + 1)](const auto& values) {
        for (const std::string& value : values) {
            try {
                read(value);
            } catch (const UsageError& error) {
                throw UsageError(fmt::format(R"({} takes {}, not "{}")", name, error.what(), value));
            }
        }
        return true;
    };
    CLI::Option* option = app.add_option(names, CLI::callback_t(read_all), help)->type_name(placeholder);
    if (!group.empty()) option->group(group);
    option->required(count == Count::required || count == Count::several);
    if (count == Count::optional || count == Count::required) {
        if (option->nonpositional()) option->take_last();
    } else if (option->nonpositional()) {
        option->take_all();
    } else {
        option->expected(1, -1)->allow_extra_args();
    }
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
    CLI::Option* option = app.add_flag_callback(names, [&value] { value = true; }, help);
    if (!group.empty()) option->group(group);
}

void Arguments::plugin_folders(std::vector<std::filesystem::path>& folders) {
    const auto read = [&folders](const std::string& folder) {
        if (!std::filesystem::is_directory(folder)) throw UsageError("a folder that exists");
        folders.emplace_back(folder);
    };
    add("--plugin-dir", "DIR", "Look for plugins here too; may be repeated", read, Count::any);
}

int choice(std::string_view text, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, text);
    if (found == names.end()) throw UsageError(fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<int>(found - names.begin());
}

std::vector<Command>& commands() {
    static std::vector<Command> list;
    return list;
}

void warn(std::string_view message) { std::fputs(fmt::format("warning: {}\n", message).c_str(), stderr); }

void warn_about(const Registry& registry) {
    for (const std::string& warning : registry.warnings()) warn(warning);
}

void report(const std::exception& error) {
    const auto* in_scene = dynamic_cast<const SceneError*>(&error);
    const char* prefix = in_scene != nullptr && in_scene->origin.file ? "" : "lucida: ";
    const char* cause = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
    std::fprintf(stderr, "%s%s\n", prefix, cause);
}

void exit_at_once(int status) {
    std::fflush(nullptr);
    std::_Exit(status);
}

namespace {

CLI::App& add_command(CLI::App& app, const Command& command) {
    const std::size_t space = command.name.find(' ');
    if (space == std::string::npos) return *app.add_subcommand(command.name, command.summary);
    const std::string family = command.name.substr(0, space);
    const std::string name = command.name.substr(space + 1);
    const auto found = app.get_subcommands([&](CLI::App* other) { return other->get_name() == family; });
    CLI::App* parent = found.empty() ? app.add_subcommand(family)->require_subcommand(1) : found.front();
    parent->description(found.empty() ? "Has the commands " + name : parent->get_description() + ", " + name);
    return *parent->add_subcommand(name, command.summary);
}

/// What CLI11 reports as a missing command is usually a misspelt one.
void refuse_unknown_command(const CLI::App& app, std::string_view typed) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
    if (typed.starts_with('-') || std::ranges::count(names, typed) > 0) return;
    const std::string hint = typed.ends_with(".xml") ? fmt::format(R"(; did you mean "render {}"?)", typed) : "";
    throw UsageError(fmt::format(R"(unknown command "{}"{})", typed, hint.empty() ? suggestion(typed, names) : hint));
}

int run(int argc, char** argv) {
    CLI::App app("Lucida, a plugin-based ray tracer", "lucida");
    app.set_version_flag("--version", "lucida " LUCIDA_VERSION);
    app.require_subcommand(1);
    std::vector<std::pair<const CLI::App*, std::function<int()>>> actions;
    std::ranges::sort(commands(), {}, &Command::name);
    for (const Command& command : commands()) {
        CLI::App& added = add_command(app, command);
        Arguments arguments(added);
        actions.emplace_back(&added, command.prepare(arguments));
    }
    if (argc < 2) {
        std::fputs(app.help().c_str(), stderr);
        return 2;
    }
    refuse_unknown_command(app, argv[1]);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    return std::ranges::find_if(actions, [](const auto& action) { return action.first->parsed(); })->second();
}

}  // namespace
}  // namespace lucida::cli

int main(int argc, char** argv) {
    // A file-size limit then fails a write as a full disk does, instead of ending the process.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return lucida::cli::run(argc, argv);
    } catch (const lucida::cli::UsageError& error) {
        std::fprintf(stderr, "lucida: %s\nRun with --help to see the usage.\n", error.what());
        return 2;
    } catch (const std::exception& error) {
        lucida::cli::report(error);
        return 1;
    }
}
