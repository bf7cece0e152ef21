/// Values as bytes in a stream, in this machine's order, which is little-endian wherever Lucida builds.
#pragma once

#include <bit>
#include <cstdint>
#include <istream>
#include <map>
#include <ostream>
#include <span>
#include <string>

namespace lucida {

static_assert(std::endian::native == std::endian::little);

inline void require_intact(bool intact) {
    if (!intact) throw std::runtime_error("it is damaged or cut short");
}

template <class T>
void put_array(std::ostream& stream, std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    stream.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

template <class T>
void get_array(std::istream& stream, std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    stream.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
    require_intact(stream.good());
}

/// These values must have no padding.
template <class... T>
void put(std::ostream& stream, const T&... values) {
    (put_array(stream, std::span(&values, 1)), ...);
}

template <class... T>
void get(std::istream& stream, T&... values) {
    (get_array(stream, std::span(&values, 1)), ...);
}

template <class T>
T get(std::istream& stream) {
    T value{};
    get_array(stream, std::span(&value, 1));
    return value;
}

inline void put_text(std::ostream& stream, std::string_view text) {
    put(stream, static_cast<uint32_t>(text.size()));
    stream << text;
}

inline std::string get_text(std::istream& stream) {
    const auto length = get<uint32_t>(stream);
    require_intact(length < 1U << 30U);
    std::string text(length, '\0');
    get_array(stream, std::span(text));
    return text;
}

inline void put_map(std::ostream& stream, const std::map<std::string, std::string>& map) {
    put(stream, static_cast<uint32_t>(map.size()));
    for (const auto& [name, value] : map) {
        put_text(stream, name);
        put_text(stream, value);
    }
}

inline std::map<std::string, std::string> get_map(std::istream& stream) {
    std::map<std::string, std::string> map;
    for (auto left = get<uint32_t>(stream); left > 0; --left) {
        const std::string name = get_text(stream);
        map[name] = get_text(stream);
    }
    return map;
}

}  // namespace lucida
