/// Mitsuba's .vol files: a header of 48 bytes, then the values, with the channel varying fastest and then x.
#pragma once

#include <lucida/math/vector.h>

#include <algorithm>
#include <array>
#include <istream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace lucida {

/// As it stands in the file, little-endian.
struct VolHeader {
    enum class Encoding : int32_t { floats = 1, bytes = 3 };

    std::array<char, 4> magic{};
    Encoding encoding = Encoding::floats;
    std::array<int32_t, 3> size{};
    int32_t channels = 0;
    Bounds box;

    std::size_t values() const { return std::size_t{1} * size[0] * size[1] * size[2] * channels; }
};
static_assert(sizeof(VolHeader) == 48);

/// Throws unless a file of `file_size` bytes can hold all that its header claims.
inline VolHeader read_vol_header(std::istream& file, std::size_t file_size) {
    VolHeader header;
    if (!file.read(reinterpret_cast<char*>(&header), sizeof header) ||
        header.magic != std::array{'V', 'O', 'L', '\3'}) {
        throw std::runtime_error("this is not a .vol file of version 3");
    }
    const bool floats = header.encoding == VolHeader::Encoding::floats;
    if (!floats && header.encoding != VolHeader::Encoding::bytes) {
        throw std::runtime_error("the values must be 32-bit floats or bytes");
    }
    if (header.channels != 1 && header.channels != 3) {
        throw std::runtime_error("the grid has " + std::to_string(header.channels) + " channels, and must have 1 or 3");
    }
    const auto [x, y, z] = header.size;
    const std::string claim =
        "the header claims " + std::to_string(x) + " x " + std::to_string(y) + " x " + std::to_string(z) + " cells";
    if (std::min({x, y, z}) < 1) throw std::runtime_error(claim);
    if (1.0 * x * y * z * header.channels > std::numeric_limits<int32_t>::max()) {
        throw std::runtime_error(claim + ", and the limit is 2,147,483,647 values");
    }
    if (file_size < sizeof header + header.values() * (floats ? sizeof(float) : 1)) {
        throw std::runtime_error(claim + ", but the file ends before them");
    }
    return header;
}

/// Fills `header.values()` numbers from what follows the header.
inline void read_vol_values(std::istream& file, const VolHeader& header, std::span<float> values) {
    if (header.encoding == VolHeader::Encoding::floats) {
        file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
    } else {
        std::vector<unsigned char> bytes(values.size());
        file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
        std::ranges::transform(bytes, values.begin(),
                               [](unsigned char byte) { return static_cast<float>(byte) / 255; });
    }
    if (!file) throw std::runtime_error("the values cannot be read");
    if (!std::ranges::all_of(values, [](float value) { return is_finite(value); })) {
        throw std::runtime_error("a value is not a finite number");
    }
}

}  // namespace lucida
