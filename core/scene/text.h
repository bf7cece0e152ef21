/// ASCII helpers for scene files, which no locale may change.
#pragma once

#include <string>
#include <string_view>

namespace lucida {

constexpr bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_name_letter(char c) { return is_lower(c) || is_upper(c) || (c >= '0' && c <= '9') || c == '_'; }

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

inline std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    return result;
}

/// For messages; cut short if long.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    return '"' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace lucida
