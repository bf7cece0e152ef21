#include "ply_header.h"
#include "polygon.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace lucida {
namespace {

using namespace ply;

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
        std::memcpy(raw.data(), bytes.data(), raw.size());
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

/// Up to three columns that make an attribute.
struct Channels {
    std::string name;
    std::array<std::size_t, 3> columns{};
    float white = 0;  ///< For colours in whole numbers, which are sRGB.

    Color read(const Row& row) const {
        const auto linear = [&](std::size_t column) {
            if (white == 0) return row[column];
            const float encoded = row[column] / white;
            return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
        };
        return {linear(columns[0]), linear(columns[1]), linear(columns[2])};
    }
};

/// `red green blue` make "color", `heat_x heat_y heat_z` make "heat", and so does `heat_x` or `heat` alone.
Channels channels_from(const Row& row, std::size_t first) {
    constexpr std::array<std::array<std::string_view, 3>, 5> endings{
        {{"red", "green", "blue"}, {"r", "g", "b"}, {"x", "y", "z"}, {"0", "1", "2"}, {"1", "2", "3"}}};
    const Property& property = row.element.properties[first];
    const std::string prefix = property.name.substr(0, property.name.rfind('_') + 1);
    for (const auto& ending : endings) {
        if (property.name != prefix + std::string(ending[0])) continue;
        Channels channels{
            prefix.empty() || prefix == "diffuse_" ? "color" : prefix.substr(0, prefix.size() - 1),
            {first, row.column({prefix + std::string(ending[1])}), row.column({prefix + std::string(ending[2])})}};
        if (channels.columns[1] == row.absent()) channels.columns.fill(first);
        if (ending[0].starts_with('r') && property.type < Type::float32) {
            channels.white = property.type == Type::uint16 ? 65535 : 255;
        }
        return channels;
    }
    return {property.name, {first, first, first}};
}

/// Gathers the columns of an element that are no geometry.
class Attributes {
public:
    Attributes(const Row& row, std::vector<std::size_t> used) {
        // Scans carry dozens of columns that nothing shades with.
        constexpr std::size_t most_plain_columns = 8;
        for (std::size_t i = 0; i < row.absent(); ++i) {
            const Property& property = row.element.properties[i];
            if (property.list_count || property.name == "alpha" || std::ranges::count(used, i) > 0) continue;
            Channels found = channels_from(row, i);
            used.insert(used.end(), found.columns.begin(), found.columns.end());
            if (found.name == property.name && channels.size() >= most_plain_columns) continue;
            attributes.push_back({row.element.name + "_" + found.name, row.element.name == "face"});
            channels.push_back(std::move(found));
        }
    }

    /// Repeats the row's values until there are `count`.
    void fill(const Row& row, std::size_t count) {
        for (std::size_t i = 0; i < channels.size(); ++i) attributes[i].values.resize(count, channels[i].read(row));
    }

    void move_to(Mesh& mesh) { std::ranges::move(attributes, std::back_inserter(mesh.attributes)); }

private:
    std::vector<Channels> channels;
    std::vector<MeshAttribute> attributes;
};

void read_vertices(Row row, Values& values, Mesh& mesh) {
    const std::vector<std::size_t> at{row.column({"x"}),
                                      row.column({"y"}),
                                      row.column({"z"}),
                                      row.column({"nx", "normal_x"}),
                                      row.column({"ny", "normal_y"}),
                                      row.column({"nz", "normal_z"}),
                                      row.column({"u", "s", "texture_u", "texture_s"}),
                                      row.column({"v", "t", "texture_v", "texture_t"})};
    if (std::max({at[0], at[1], at[2]}) == row.absent()) throw FormatError("vertices need the properties x, y and z");
    mesh.has_uvs = std::max(at[6], at[7]) != row.absent();
    Attributes attributes(row, at);
    mesh.vertices.reserve(row.element.count);
    for (std::size_t i = 0; i < row.element.count; ++i) {
        row.read(values);
        mesh.vertices.push_back(
            {{row[at[0]], row[at[1]], row[at[2]]}, {row[at[3]], row[at[4]], row[at[5]]}, {row[at[6]], row[at[7]]}});
        attributes.fill(row, i + 1);
    }
    attributes.move_to(mesh);
}

uint32_t checked_index(double index, std::size_t count, const Values& values) {
    if (index >= 0 && index < static_cast<double>(count)) return static_cast<uint32_t>(index);
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), &digits.back(), index);
    values.fail("vertex index " + std::string(digits.data()) + " is out of range: the file has " +
                std::to_string(count) + ", counted from 0");
}

void read_faces(Row row, Values& values, Mesh& mesh) {
    const std::size_t indices = row.column({"vertex_indices", "vertex_index"}, true);
    if (indices == row.absent()) throw FormatError("faces need the list vertex_indices");
    Attributes attributes(row, {});
    mesh.triangles.reserve(row.element.count);
    std::vector<uint32_t> corners;
    for (std::size_t i = 0; i < row.element.count; ++i) {
        row.read(values);
        corners.clear();
        for (const double index : row.list(indices))
            corners.push_back(checked_index(index, mesh.vertices.size(), values));
        add_polygon(mesh, corners);
        attributes.fill(row, mesh.triangles.size());
    }
    attributes.move_to(mesh);
}

/// Each index makes a triangle with the two before it, and -1 begins a new strip.
void read_strips(Row row, Values& values, Mesh& mesh) {
    const std::size_t indices = row.column({"vertex_indices", "vertex_index"}, true);
    if (indices == row.absent()) throw FormatError("strips need the list vertex_indices");
    for (std::size_t i = 0; i < row.element.count; ++i) {
        row.read(values);
        Triangle triangle{};
        std::size_t length = 0;
        for (const double index : row.list(indices)) {
            length = index == -1 ? 0 : length + 1;
            if (length == 0) continue;
            triangle = {triangle[1], triangle[2], checked_index(index, mesh.vertices.size(), values)};
            if (length < 3) continue;
            mesh.triangles.push_back(length % 2 == 1 ? triangle : Triangle{triangle[1], triangle[0], triangle[2]});
        }
    }
}

void skip(Row row, Values& values) {
    for (std::size_t i = 0; i < row.element.count && !row.element.properties.empty(); ++i) row.read(values);
}

/// Finds an element's data, wherever it stands among the others.
struct Place {
    const Element* element = nullptr;
    Values values;
};

}  // namespace

Mesh read_ply(std::string_view bytes) {
    Scanner text(bytes);
    const Header header = read_header(text);
    Values values(text, header.encoding);
    Mesh mesh;
    const auto read_surface = [&](const Element& element, Values& from) {
        (element.name == "face" ? read_faces : read_strips)(Row(element), from, mesh);
    };
    std::optional<Place> before_vertices;
    for (const Element& element : header.elements) {
        if (element.count == 0 || !mesh.triangles.empty()) continue;
        const bool is_surface = element.name == "face" || element.name == "tristrips";
        if (element.name == "vertex" && mesh.vertices.empty()) {
            read_vertices(Row(element), values, mesh);
            if (before_vertices) read_surface(*before_vertices->element, before_vertices->values);
        } else if (is_surface && !mesh.vertices.empty()) {
            read_surface(element, values);
        } else {
            if (is_surface) before_vertices = Place{&element, values};
            skip(Row(element), values);
        }
    }
    return mesh;
}

}  // namespace lucida
