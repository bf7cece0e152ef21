/// The data of a PLY file as rows of numbers, whatever its encoding.
#pragma once

#include "ply_header.h"

#include <bit>
#include <cmath>

namespace lucida::ply {

/// The numbers after the header, one at a time.
class Values {
public:
    Values(const Scanner& after_header, Encoding stored) : text(after_header), bytes(text.rest()), encoding(stored) {}

    double next(Type type) {
        if (encoding == Encoding::ascii) return next_word();
        switch (type) {
            case Type::int8:
                return next_binary<std::int8_t>();
            case Type::uint8:
                return next_binary<std::uint8_t>();
            case Type::int16:
                return next_binary<std::int16_t>();
            case Type::uint16:
                return next_binary<std::uint16_t>();
            case Type::int32:
                return next_binary<std::int32_t>();
            case Type::uint32:
                return next_binary<std::uint32_t>();
            case Type::float32:
                return next_binary<float>();
            default:
                return next_binary<double>();
        }
    }

    void next_list(Type count_type, Type type, std::vector<double>& list) {
        const double count = next(count_type);
        if (!(count >= 0) || count != std::floor(count)) fail("a list's length is not a count");
        list.clear();
        while (static_cast<double>(list.size()) < count) list.push_back(next(type));
    }

    [[noreturn]] void fail(const std::string& cause) const {
        if (encoding == Encoding::ascii) text.fail(cause);
        throw FormatError(cause);
    }

private:
    [[noreturn]] void run_out() const { fail("the file is truncated: it ends before all that its header claims"); }

    double next_word() {
        for (; !text.more(); text.next_line()) {
            if (text.done()) run_out();
        }
        return text.number();
    }

    template <class T>
    double next_binary() {
        std::array<char, sizeof(T)> raw{};
        if (bytes.size() < raw.size()) run_out();
        std::copy_n(bytes.begin(), raw.size(), raw.begin());
        bytes.remove_prefix(raw.size());
        if ((encoding == Encoding::big_endian) != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
        return static_cast<double>(std::bit_cast<T>(raw));
    }

    Scanner text;
    std::string_view bytes;
    Encoding encoding;
};

using Names = std::initializer_list<std::string_view>;

/// One entry of an element at a time. A column is a property's number; the one past the last reads as zero.
class Row {
public:
    explicit Row(const Element& of) : element(of), numbers(absent() + 1), lists(absent() + 1) {}

    std::size_t absent() const { return element.properties.size(); }
    float operator[](std::size_t column) const { return static_cast<float>(numbers[column]); }
    const std::vector<double>& list(std::size_t column) const { return lists[column]; }

    std::size_t column(Names names, bool is_list = false) const {
        const auto found = std::ranges::find_if(element.properties, [&](const Property& property) {
            return property.list_count.has_value() == is_list && std::ranges::count(names, property.name) > 0;
        });
        return static_cast<std::size_t>(found - element.properties.begin());
    }

    void read(Values& values) {
        std::size_t i = 0;
        for (const Property& property : element.properties) {
            if (property.list_count) {
                values.next_list(*property.list_count, property.type, lists[i++]);
            } else {
                numbers[i++] = values.next(property.type);
            }
        }
    }

    const Element& element;

private:
    std::vector<double> numbers;
    std::vector<std::vector<double>> lists;
};

}  // namespace lucida::ply
