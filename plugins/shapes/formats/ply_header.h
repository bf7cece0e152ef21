/// What a PLY file's header says about the data after it.
#pragma once

#include "scanner.h"

#include <optional>

namespace lucida::ply {

enum class Encoding { ascii, little_endian, big_endian };
enum class Type { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

constexpr std::size_t size_of(Type type) {
    return std::array<std::size_t, 8>{1, 1, 2, 2, 4, 4, 4, 8}[static_cast<std::size_t>(type)];
}

struct Property {
    std::string name{};
    Type type = Type::float32;
    std::optional<Type> list_count{};
};

struct Element {
    std::string name{};
    std::size_t count = 0;
    std::vector<Property> properties{};
};

struct Header {
    Encoding encoding = Encoding::ascii;
    std::vector<Element> elements{};
};

inline constexpr std::size_t property_limit = 1024;

/// Leaves `text` at the data, which is large enough for the counts that the header claims.
Header read_header(Scanner& text);

}  // namespace lucida::ply
