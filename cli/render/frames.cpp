#include "render/frames.h"

#include <fmt/core.h>

namespace lucida::cli {

bool is_numbered(const std::filesystem::path& pattern) {
    return pattern.filename().string().find('#') != std::string::npos;
}

std::filesystem::path numbered(const std::filesystem::path& pattern, int frame) {
    std::string name = is_numbered(pattern) ? pattern.filename().string()
                                            : pattern.stem().string() + ".####" + pattern.extension().string();
    const std::size_t end = name.rfind('#') + 1;
    const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
    return pattern.parent_path() / name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
}

}  // namespace lucida::cli
