/// The text files that a scene is made of.
#pragma once

#include <lucida/scene/error.h>

namespace lucida {

/// Throws SceneError at `asker`.
std::string read_text_file(const std::filesystem::path& file, const Origin& asker);

/// Looks beside the asker's file, then along the search path. Throws SceneError at `asker`.
std::filesystem::path find_text_file(std::string name, const Origin& asker,
                                     std::span<const std::filesystem::path> search_path);

}  // namespace lucida
