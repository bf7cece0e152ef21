#include "film/digest.h"

#include <xxhash.h>

#include <fstream>
#include <vector>

namespace lucida {

uint64_t digest_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::optional<uint64_t> digest_of_file(const std::filesystem::path& file, uint64_t start, uint64_t length) {
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(start));
    std::vector<char> piece(std::min<uint64_t>(length, 1U << 18U));
    uint64_t digest = length;
    for (uint64_t left = length; left > 0 && stream;) {
        const uint64_t count = std::min<uint64_t>(left, piece.size());
        stream.read(piece.data(), static_cast<std::streamsize>(count));
        digest = XXH3_64bits_withSeed(piece.data(), count, digest);
        left -= count;
    }
    return stream ? std::optional(digest) : std::nullopt;
}

}  // namespace lucida
