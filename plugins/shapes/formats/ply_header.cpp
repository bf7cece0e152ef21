#include "ply_header.h"

namespace lucida::ply {
namespace {

std::string lower_word(Scanner& text) {
    std::string word(text.keyword());
    for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return word;
}

Type type_named(const Scanner& text, std::string_view name) {
    constexpr std::array<std::string_view, 16> names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                     "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                     "int32", "uint32", "float32", "float64"};
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) text.fail("unknown type " + Scanner::quoted(name));
    return static_cast<Type>((found - names.begin()) % 8);
}

Encoding read_encoding(Scanner& text) {
    const std::string name = lower_word(text);
    if (name == "binary_little_endian") return Encoding::little_endian;
    if (name == "binary_big_endian") return Encoding::big_endian;
    if (name != "ascii") text.fail("unknown format " + Scanner::quoted(name));
    return Encoding::ascii;
}

Element read_element(Scanner& text) {
    Element element{.name = lower_word(text)};
    const std::int64_t count = text.more() ? text.integer() : -1;
    if (count < 0 || !text.at_word_end()) text.fail("an element needs a name and a count");
    element.count = static_cast<std::size_t>(count);
    return element;
}

void read_property(Scanner& text, std::vector<Element>& elements) {
    if (elements.empty()) text.fail("a property stands before any element");
    if (elements.back().properties.size() == property_limit) {
        text.fail("an element is over the limit of " + std::to_string(property_limit) + " properties");
    }
    Property& property = elements.back().properties.emplace_back();
    std::string type = lower_word(text);
    if (type == "list") {
        property.list_count = type_named(text, lower_word(text));
        type = lower_word(text);
    }
    property.type = type_named(text, type);
    property.name = text.word();
}

void check_claims(const Header& header, std::size_t data_bytes) {
    // In text a value takes a digit and a space, but the last needs no space.
    std::size_t left = data_bytes + (header.encoding == Encoding::ascii ? 1 : 0);
    for (const Element& element : header.elements) {
        std::size_t smallest = 0;
        for (const Property& property : element.properties) {
            smallest += header.encoding == Encoding::ascii ? 2 : size_of(property.list_count.value_or(property.type));
        }
        if (smallest > 0 && element.count > left / smallest) {
            throw FormatError("the file is truncated: its header claims " + std::to_string(element.count) + " of " +
                              Scanner::quoted(element.name) + ", but only " + std::to_string(data_bytes) +
                              " bytes of data follow");
        }
        left -= element.count * smallest;
    }
}

}  // namespace

Header read_header(Scanner& text) {
    while (!text.done() && !text.more()) text.next_line();
    if (lower_word(text) != "ply") text.fail("this is no PLY file: it must begin with \"ply\"");
    // After a header whose lines end with a bare CR, a byte 10 is data.
    const bool bare_returns = text.rest().starts_with('\r') && !text.rest().starts_with("\r\n");
    Header header;
    for (std::string keyword; keyword != "end_header";) {
        text.next_line();
        if (text.done()) text.fail("the file is truncated: the header has no end_header");
        keyword = lower_word(text);
        if (keyword == "format") header.encoding = read_encoding(text);
        if (keyword == "element") header.elements.push_back(read_element(text));
        if (keyword == "property") read_property(text, header.elements);
    }
    if (!(bare_returns && text.take('\r'))) text.next_line();
    check_claims(header, text.rest().size());
    return header;
}

}  // namespace lucida::ply
