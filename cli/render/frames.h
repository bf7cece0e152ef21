/// The files of an animation.
#pragma once

#include <filesystem>

namespace lucida::cli {

struct FrameRange {
    int first = 0;
    int last = 0;
};

/// Whether the file's own name has a run of #.
bool is_numbered(const std::filesystem::path& pattern);
/// Puts the frame's number, padded with zeros, in place of the last run of # or else before the extension.
std::filesystem::path numbered(const std::filesystem::path& pattern, int frame);

}  // namespace lucida::cli
