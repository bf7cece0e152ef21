/// Where something was written, and the error that points there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lucida {

/// Names an element of a Document, and keeps naming it through edits.
enum class ElementId : std::uint32_t { none };

/// Empty for what no file holds, such as a default camera.
struct Origin {
    std::shared_ptr<const std::filesystem::path> file{};
    int line = 0;
    ElementId element = ElementId::none;
};

/// "file:line: cause", or the cause alone where there is no file.
std::string located(const Origin& origin, std::string_view cause);

/// Bad input. `what()` is the located cause.
class SceneError : public std::runtime_error {
public:
    SceneError(Origin where, std::string_view cause)
        : std::runtime_error(located(where, cause)), origin(std::move(where)) {}

    Origin origin;
};

/// `; did you mean "x"?` for the nearest of `valid`, or nothing if none is near.
std::string suggestion(std::string_view written, std::span<const std::string_view> valid);

}  // namespace lucida
