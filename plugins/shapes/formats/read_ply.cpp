#include "ply_rows.h"
#include "polygon.h"

#include <utility>

namespace lucida {
namespace {

using namespace ply;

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
        constexpr std::size_t most = 16;
        for (std::size_t i = 0; i < row.absent(); ++i) {
            const Property& property = row.element.properties[i];
            if (property.list_count || property.name == "alpha" || std::ranges::count(used, i) > 0) continue;
            Channels found = channels_from(row, i);
            used.insert(used.end(), found.columns.begin(), found.columns.end());
            if (channels.size() >= most && (found.name != "color" || channels.size() > most)) continue;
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

/// For faces that list their corners' uvs: each corner gets its own copy of its vertex.
class CornerCopies {
public:
    explicit CornerCopies(Mesh& target) : mesh(target), originals(target.vertices.size()) {}

    void make(std::span<uint32_t> corners, std::span<const double> uvs) {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            Vertex copy = mesh.vertices[corners[i]];
            copy.uv = {static_cast<float>(uvs[2 * i]), static_cast<float>(uvs[2 * i + 1])};
            for (MeshAttribute& attribute : mesh.attributes) attribute.values.push_back(attribute.values[corners[i]]);
            sources.push_back(std::exchange(corners[i], static_cast<uint32_t>(mesh.vertices.size())));
            mesh.vertices.push_back(copy);
        }
    }

    /// Computed for the copies alone, missing normals would be flat.
    void share_normals() {
        if (sources.empty()) return;
        mesh.has_uvs = true;
        const auto source_of = [&](uint32_t index) { return index < originals ? index : sources[index - originals]; };
        Mesh joined{.vertices = mesh.vertices, .triangles = mesh.triangles};
        joined.vertices.resize(originals);
        for (Triangle& triangle : joined.triangles) std::ranges::transform(triangle, triangle.begin(), source_of);
        finish(joined);
        for (uint32_t i = 0; i < mesh.vertices.size(); ++i) {
            mesh.vertices[i].normal = joined.vertices[source_of(i)].normal;
        }
    }

private:
    Mesh& mesh;
    std::size_t originals;
    std::vector<uint32_t> sources;
};

std::size_t index_column(const Row& row) {
    const std::size_t column = row.column({"vertex_indices", "vertex_index"}, true);
    if (column == row.absent()) throw FormatError("faces need the list vertex_indices");
    return column;
}

void read_faces(Row row, Values& values, Mesh& mesh) {
    const std::size_t indices = index_column(row);
    const std::vector<double>& uvs = row.list(row.column({"texcoord"}, true));
    const std::size_t vertex_count = mesh.vertices.size();
    Attributes attributes(row, {});
    CornerCopies copies(mesh);
    mesh.triangles.reserve(row.element.count);
    std::vector<uint32_t> corners;
    for (std::size_t i = 0; i < row.element.count; ++i) {
        row.read(values);
        corners.clear();
        for (const double index : row.list(indices)) corners.push_back(checked_index(index, vertex_count, values));
        if (uvs.size() == 2 * corners.size()) copies.make(corners, uvs);
        add_polygon(mesh, corners);
        attributes.fill(row, mesh.triangles.size());
    }
    copies.share_normals();
    if (!mesh.triangles.empty()) attributes.move_to(mesh);
}

/// Each index makes a triangle with the two before it, and -1 begins a new strip.
void read_strips(Row row, Values& values, Mesh& mesh) {
    const std::size_t indices = index_column(row);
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

/// An element, and where its data begins.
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
        if (!mesh.triangles.empty()) break;
        if (element.count == 0) continue;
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
