#include "scene/files.h"

#include "scene/limits.h"
#include "scene/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace lucida {

std::string read_text_file(const std::filesystem::path& file, const Origin& asker) {
    const auto refuse = [&](std::string_view why) {
        return SceneError(asker, fmt::format("cannot read {}: {}", in_quotes(file.string()), why));
    };
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) throw refuse(error.message());
    if (size > limits::file_bytes) throw refuse(fmt::format("it is over the limit of {} GB", limits::file_bytes >> 30));
    std::string text(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(text.data(), static_cast<std::streamsize>(size))) {
        throw refuse(std::generic_category().message(errno));
    }
    return text;
}

std::filesystem::path find_text_file(std::string name, const Origin& asker,
                                     std::span<const std::filesystem::path> search_path) {
    const std::string missing = "cannot find the file " + in_quotes(name);
    std::ranges::replace(name, '\\', '/');
    std::error_code ignored;
    const std::filesystem::path own_folder = asker.file ? asker.file->parent_path() : "";
    if (std::filesystem::exists(own_folder / name, ignored)) return own_folder / name;
    for (const std::filesystem::path& folder : search_path) {
        if (std::filesystem::exists(folder / name, ignored)) return folder / name;
    }
    throw SceneError(asker, missing);
}

}  // namespace lucida
