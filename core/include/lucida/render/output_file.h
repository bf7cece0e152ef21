/// Writing files so that a crash, a kill or a full disk never leaves half of one.
#pragma once

#include <filesystem>
#include <functional>
#include <ios>

namespace lucida {

/// `write` fills a hidden file beside `file`, which then takes its place. Throws std::runtime_error with the name of
/// `file`, which is then as it was.
void replace_file(const std::filesystem::path& file, const std::function<void(const std::filesystem::path&)>& write);

/// Throws what `replace_file` would for a place that cannot be written, and leaves nothing behind.
void check_replaceable(const std::filesystem::path& file);

/// Writes `file` in place through a binary stream. Throws the system's reason if any of it did not arrive.
void write_stream(const std::filesystem::path& file, const std::function<void(std::ofstream&)>& write,
                  std::ios::openmode mode = std::ios::trunc);

}  // namespace lucida
