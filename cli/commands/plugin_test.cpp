#include "command.h"

#include <lucida/scene/resolve.h>

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "checks/checks.h"

namespace lucida::cli {
namespace {

void report_crash(int /*signal*/) {
    constexpr std::string_view message =
        "lucida: the plugin crashed. Its functions must bear any input, since batches are padded with leftovers.\n";
    _exit(write(STDERR_FILENO, message.data(), message.size()) < 0 ? 2 : 1);
}

struct PluginTest {
    std::filesystem::path library;
    std::filesystem::path scene;
    std::vector<std::filesystem::path> folders;

    void declare(Arguments& arguments) {
        arguments.add("LIBRARY", "", "The plugin's .so file", into(library), Count::required);
        arguments.add("--scene", "FILE", "Start from the plugin's parameters in this scene, not from its defaults",
                      into(scene));
        arguments.plugin_folders(folders);
    }

    Node example(const Declaration& declaration) const {
        if (scene.empty()) {
            Node object = checks::example_of(declaration);
            for (const Parameter& parameter : declaration.parameters) {
                if (!parameter.is_required || object.find(parameter.name) != nullptr) continue;
                throw std::runtime_error(
                    fmt::format(R"(the plugin needs "{}"; name a scene that uses it with --scene)", parameter.name));
            }
            return object;
        }
        Document document = Document::open(scene);
        Node object = checks::example_of(declaration, resolve(document));
        if (!object.origin.file) throw std::runtime_error(fmt::format("{} does not use the plugin", scene.string()));
        return object;
    }

    int run() const {
        Registry registry(folders);
        const Declaration& declaration = registry.reload(library).declaration;
        const std::string name = fmt::format(R"({} "{}")", tag_of(declaration.kind), declaration.type);
        if (!stands_in_scenes(declaration.kind)) {
            fmt::print("{} loads; there are no checks for its kind\n", name);
            return 0;
        }

        for (const int crash : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) std::signal(crash, report_crash);
        const checks::Verdict verdict = checks::check(registry, example(declaration));
        fmt::print("{}, with {} sets of parameters\n", name, verdict.settings);
        for (const auto& [check, fault] : verdict.outcomes) {
            fmt::print("  {:4}  {}{}{}\n", fault.empty() ? "ok" : "FAIL", check, fault.empty() ? "" : ": ", fault);
        }
        for (const auto& [function, nanoseconds] : verdict.timings) {
            fmt::print("  {:>9.1f} ns a sample in {}\n", nanoseconds, function);
        }
        if (verdict.faults().empty()) return 0;
        std::fflush(stdout);
        throw std::runtime_error(library.string() + " failed the checks");
    }
};

const Listed<PluginTest> listed{"plugin test", "Check a plugin's sampling, energy and geometry, and time it"};

}  // namespace
}  // namespace lucida::cli
