/// Digests that stay the same across runs and machines, for telling accidents apart. They are no defence against
/// forgery.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace lucida {

uint64_t digest_of(std::string_view bytes);
/// Of `length` bytes from `start` on. Nothing if the file lacks them.
std::optional<uint64_t> digest_of_file(const std::filesystem::path& file, uint64_t start, uint64_t length);

}  // namespace lucida
