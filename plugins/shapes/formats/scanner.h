/// Words and numbers from text, with the line for messages. Lines end with LF, CRLF or CR.
#pragma once

#include "formats.h"

#include <algorithm>
#include <charconv>

namespace lucida {

class Scanner {
public:
    explicit Scanner(std::string_view text) : begin(text.data()), at(begin), end(begin + text.size()) {
        if (text.starts_with("\xEF\xBB\xBF")) at += 3;
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) fail("the file is UTF-16; save it as UTF-8");
    }

    bool done() const { return at == end; }
    std::string_view rest() const { return {at, end}; }

    /// Whether another word follows on this line, before any comment.
    bool more() {
        for (; at != end; ++at) {
            if (*at == '\\' && end - at > 1 && ends_line(at[1])) {
                at += rest().starts_with("\\\r\n") ? 2 : 1;
            } else if (*at != ' ' && *at != '\t') {
                return !ends_line(*at) && *at != '#';
            }
        }
        return false;
    }

    void next_line() {
        at = std::find_if(at, end, ends_line);
        if (at != end) at += rest().starts_with("\r\n") ? 2 : 1;
    }

    /// Empty at the end of the line.
    std::string_view word() {
        if (!more()) return {};
        const char* first = at;
        while (!at_word_end()) ++at;
        return {first, at};
    }

    /// A line's first word. One that a no-break space or a stray mark has spoiled would be skipped as unknown.
    std::string_view keyword() {
        const std::string_view found = word();
        if (std::ranges::any_of(found, [](unsigned char c) { return c > 127; })) {
            fail(quoted(found) + " holds a letter that is not ASCII, such as a no-break space");
        }
        return found;
    }

    bool take(char letter) {
        const bool found = at != end && *at == letter;
        at += found ? 1 : 0;
        return found;
    }

    bool at_word_end() const {
        return at == end || *at == ' ' || *at == '\t' || ends_line(*at) || *at == '#' ||
               (*at == '\\' && end - at > 1 && ends_line(at[1]));
    }

    double number() {
        if (!more()) fail("a number is missing");
        const char* first = at;
        double value = 0;
        const auto [last, error] = std::from_chars(first + (*first == '+' ? 1 : 0), end, value);
        at = last;
        if (error != std::errc() || !at_word_end()) refuse(first, "a number");
        // Microsoft's C library prints NaN as 1.#QNAN or 1.#IND.
        if (at[-1] == '.' && take('#')) {
            while (!at_word_end()) ++at;
            return std::numeric_limits<double>::quiet_NaN();
        }
        return value;
    }

    float real() { return static_cast<float>(number()); }
    Vec3 point() { return {real(), real(), real()}; }

    /// Stops at the first letter that is no digit.
    std::int64_t integer() {
        const char* first = at;
        take('+');
        std::int64_t value = 0;
        const auto [last, error] = std::from_chars(at, end, value);
        if (error != std::errc()) refuse(first, "a whole number");
        at = last;
        return value;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        const auto breaks = std::max(std::count(begin, at, '\n'), std::count(begin, at, '\r'));
        throw FormatError(cause, static_cast<std::size_t>(breaks) + 1);
    }

    /// For messages: short, and without control codes.
    static std::string quoted(std::string_view text) {
        std::string shown(text.substr(0, 40));
        std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
        return '"' + shown + '"';
    }

private:
    static bool ends_line(char c) { return c == '\n' || c == '\r'; }

    [[noreturn]] void refuse(const char* first, const char* wanted) {
        at = first;
        const std::string_view written = word();
        const bool comma = written.find(',') != std::string_view::npos;
        fail(quoted(written) + " is not " + wanted + (comma ? "; decimals take a point, and spaces part numbers" : ""));
    }

    const char* begin;
    const char* at;
    const char* end;
};

}  // namespace lucida
