/// What a scene file may ask of the reader. docs/scene-format.md states the same figures.
#pragma once

#include <cstddef>

namespace lucida::limits {

inline constexpr std::size_t file_bytes = std::size_t{2} << 30;
/// Of elements in one another, of includes, and of objects through references.
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t attributes = 32;
inline constexpr std::size_t includes = 100'000;
/// Text beyond the files' own: what `$name` inserts, and files that are included again.
inline constexpr std::size_t expansion_bytes = std::size_t{32} << 20;

}  // namespace lucida::limits
