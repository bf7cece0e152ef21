/// The layout is that of Mitsuba's plugin reference: meshes, each a header and a zlib stream, then a table of their
/// offsets and their number. Everything is little-endian.
#include "formats.h"

#include <zlib.h>

#include <bit>
#include <istream>

namespace lucida {
namespace {

static_assert(std::endian::native == std::endian::little);

[[noreturn]] void run_out() { throw FormatError("the file is truncated or damaged"); }

template <class T>
T read_at(std::istream& file, std::uint64_t offset) {
    T value{};
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&value), sizeof value)) run_out();
    return value;
}

int read_version(std::istream& file, std::uint64_t offset) {
    const auto [magic, version] = read_at<std::array<std::uint16_t, 2>>(file, offset);
    if (magic != 0x041C) throw FormatError("this is no serialized mesh");
    if (version != 3 && version != 4) throw FormatError("version " + std::to_string(version) + " is not 3 or 4");
    return version;
}

std::uint64_t offset_of(std::istream& file, std::uint64_t size, uint32_t index) {
    const bool wide = read_version(file, 0) == 4;
    if (index == 0) return 0;
    const auto count = read_at<uint32_t>(file, size - 4);
    if (index >= count) {
        throw FormatError("shape_index " + std::to_string(index) + " is out of range: the file has " +
                          std::to_string(count) + ", counted from 0");
    }
    const std::uint64_t from_end = 4 + std::uint64_t{count - index} * (wide ? 8 : 4);
    if (from_end > size) run_out();
    return wide ? read_at<std::uint64_t>(file, size - from_end) : read_at<uint32_t>(file, size - from_end);
}

class Inflater {
public:
    explicit Inflater(std::istream& source) : file(source) {
        if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream); }

    template <class T>
    T next() {
        std::array<Bytef, sizeof(T)> raw{};
        for (Bytef& byte : raw) {
            while (taken == ready) refill();
            byte = output[taken++];
        }
        return std::bit_cast<T>(raw);
    }

private:
    void refill() {
        if (stream.avail_in == 0) {
            file.read(reinterpret_cast<char*>(input.data()), static_cast<std::streamsize>(input.size()));
            stream.next_in = input.data();
            stream.avail_in = static_cast<uInt>(file.gcount());
        }
        stream.next_out = output.data();
        stream.avail_out = static_cast<uInt>(output.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        taken = 0;
        ready = output.size() - stream.avail_out;
        if (status != Z_OK && (status != Z_STREAM_END || ready == 0)) run_out();
    }

    std::istream& file;
    z_stream stream{};
    std::array<Bytef, 1 << 14> input{};
    std::array<Bytef, 1 << 15> output{};
    std::size_t taken = 0;
    std::size_t ready = 0;
};

enum Flags : uint32_t { has_normals = 0x1, has_uvs = 0x2, has_colors = 0x8, double_precision = 0x2000 };

/// Real meshes shrink to between a half and a twentieth; far more is a false claim, or a file made to fill memory.
void check_claims(std::uint64_t vertices, std::uint64_t triangles, std::uint64_t file_size) {
    constexpr std::uint64_t expansion_limit = 200;
    const std::uint64_t most = std::min<std::uint64_t>(file_size * expansion_limit / sizeof(Triangle), ~uint32_t{0});
    if (vertices > most || triangles > most - vertices) {
        throw FormatError("the header claims " + std::to_string(vertices) + " vertices and " +
                          std::to_string(triangles) + " triangles, over the limit of " +
                          std::to_string(expansion_limit) + " times the file's size");
    }
}

}  // namespace

Mesh read_serialized(std::istream& file, uint32_t index) {
    const auto size = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg());
    const bool is_named = read_version(file, offset_of(file, size, index)) == 4;
    Inflater data(file);
    const auto flags = data.next<uint32_t>();
    for (bool in_name = is_named; in_name;) in_name = data.next<char>() != 0;
    const auto [vertices, triangles] = data.next<std::array<std::uint64_t, 2>>();
    check_claims(vertices, triangles, size);

    const auto real = [&] {
        return (flags & double_precision) != 0 ? static_cast<float>(data.next<double>()) : data.next<float>();
    };
    Mesh mesh{.has_uvs = (flags & has_uvs) != 0};
    while (mesh.vertices.size() < vertices) mesh.vertices.push_back({{real(), real(), real()}});
    if ((flags & has_normals) != 0) {
        for (Vertex& vertex : mesh.vertices) vertex.normal = {real(), real(), real()};
    }
    if (mesh.has_uvs) {
        for (Vertex& vertex : mesh.vertices) vertex.uv = {real(), real()};
    }
    if ((flags & has_colors) != 0) {
        mesh.attributes.push_back({.name = "vertex_color", .values = std::vector<Color>(vertices)});
        for (Color& color : mesh.attributes[0].values) color = Color{real(), real(), real()};
    }
    while (mesh.triangles.size() < triangles) mesh.triangles.push_back(data.next<Triangle>());
    return mesh;
}

}  // namespace lucida
