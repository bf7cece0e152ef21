/// A command is a struct with `void declare(Arguments&)` and `int run()`, and one line that lists it:
///
///     const Listed<Check> listed{"check", "Load a scene and report its faults"};
#pragma once

#include <charconv>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace lucida {
class Registry;
}

namespace lucida::cli {

/// Ends the program with status 2. Any other exception gives status 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Count { optional, required, any, several };

/// Declares what a command takes. It keeps CLI11, which is slow to compile, to one source file.
class Arguments {
public:
    /// Called with each value as it was typed. Throws UsageError with what was expected.
    using Reader = std::function<void(const std::string&)>;

    explicit Arguments(CLI::App& command) : app(command) {}

    /// `names` is such as "-o,--output", or "SCENE" for a positional argument; `placeholder` such as "FILE".
    void add(const std::string& names, const std::string& placeholder, const std::string& help, Reader read,
             Count count = Count::optional);
    void flag(const std::string& names, bool& value, const std::string& help);
    /// The options that follow stand under this heading in the help.
    void heading(std::string title) { group = std::move(title); }

    void plugin_folders(std::vector<std::filesystem::path>& folders);

private:
    CLI::App& app;
    std::string group;
};

/// A Reader for a string or a path.
template <class Text>
Arguments::Reader into(Text& value) {
    return [&value](const std::string& text) { value = text; };
}

/// The whole of `text` as a number from `low` to `high`. Throws UsageError, with `expected`.
template <class Number>
Number number(std::string_view text, Number low, Number high, const std::string& expected) {
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || !(value >= low && value <= high)) throw UsageError(expected);
    return value;
}

/// The position of `text` among `names`. Throws UsageError.
int choice(std::string_view text, std::initializer_list<std::string_view> names);

struct Command {
    std::string name;  ///< "plugin new" stands under "plugin".
    std::string summary;
    /// Declares the arguments, and returns what runs once they are read.
    std::function<int()> (*prepare)(Arguments&) = nullptr;
};

std::vector<Command>& commands();

template <class T>
struct Listed {
    Listed(const char* name, const char* summary) {
        commands().push_back({name, summary, [](Arguments& arguments) -> std::function<int()> {
                                  auto command = std::make_shared<T>();
                                  command->declare(arguments);
                                  return [command] { return command->run(); };
                              }});
    }
};

/// These print to stderr.
void warn(std::string_view message);
void warn_about(const Registry& registry);
void report(const std::exception& error);

/// Ends the process without taking a scene apart piece by piece.
[[noreturn]] void exit_at_once(int status);

}  // namespace lucida::cli
