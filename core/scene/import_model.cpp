#include "scene/text.h"

#include <lucida/importer.h>
#include <lucida/render/output_file.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>

namespace lucida {
namespace {

/// Safe as an id and as a file name on any system.
std::string plain_name(std::string_view name) {
    std::string plain(name.substr(0, 48));
    std::ranges::replace_if(plain, [](char c) { return !is_name_letter(c); }, '_');
    return plain.empty() ? "unnamed" : plain;
}

template <class T>
void append(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string ply_bytes(const Mesh& mesh) {
    const bool has_colors = !mesh.attributes.empty();
    const auto floats = [](bool wanted, std::initializer_list<std::string_view> names) {
        std::string lines;
        for (const std::string_view name : names) lines += wanted ? fmt::format("property float {}\n", name) : "";
        return lines;
    };
    std::string bytes = fmt::format(
        "ply\nformat binary_{}_endian 1.0\nelement vertex {}\n{}{}{}element face {}\n"
        "property list uchar uint vertex_indices\nend_header\n",
        std::endian::native == std::endian::little ? "little" : "big", mesh.vertices.size(),
        floats(true, {"x", "y", "z", "nx", "ny", "nz"}), floats(mesh.has_uvs, {"u", "v"}),
        floats(has_colors, {"r", "g", "b"}), mesh.triangles.size());
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
        append(bytes, mesh.vertices[i].position);
        append(bytes, mesh.vertices[i].normal);
        if (mesh.has_uvs) append(bytes, mesh.vertices[i].uv);
        if (has_colors) append(bytes, mesh.attributes[0].values[i]);
    }
    for (const Triangle& triangle : mesh.triangles) {
        bytes += '\3';
        append(bytes, triangle);
    }
    return bytes;
}

}  // namespace

Model::Model(Registry& plugins, const std::filesystem::path& source, std::filesystem::path scene_folder,
             std::filesystem::path assets)
    : registry(plugins),
      origin{std::make_shared<const std::filesystem::path>(source)},
      folder(std::move(scene_folder)),
      asset_folder(std::move(assets)) {}

std::shared_ptr<Node> Model::make(Kind kind, std::string_view type, std::initializer_list<Setting> settings,
                                  std::string_view name) {
    auto node = std::make_shared<Node>(Node{.kind = kind, .type = std::string(type), .origin = origin});
    for (const auto& [key, value] : settings) node->properties.push_back({std::string(key), value, origin});
    if (!name.empty()) {
        // A plain name has no hyphen, so a numbered one meets no other.
        const std::string id = plain_name(name);
        const int use = ++id_uses[id];
        node->id = use == 1 ? id : fmt::format("{}-{}", id, use);
    }
    return node;
}

std::shared_ptr<Node> Model::make_camera(std::string_view type, const Matrix& to_world, double aspect,
                                         std::string_view name) {
    const double reach = length(bounds.size()) + length(to_world.affine().origin - bounds.center());
    const double shape = std::clamp(aspect, 0.1, 10.0);
    const auto pixels = [](double share) { return std::int64_t{std::lround(768 * std::min(share, 1.0))}; };
    return make(Kind::camera, type,
                {{"to_world", to_world},
                 {"near_clip", double{static_cast<float>(reach * 1e-6)}},
                 {"far_clip", double{static_cast<float>(reach * 1e3)}},
                 {"", make(Kind::film, "hdrfilm", {{"width", pixels(shape)}, {"height", pixels(1 / shape)}})}},
                name);
}

std::string Model::asset_name(std::string_view name, std::string_view extension, std::string_view content) const {
    std::filesystem::create_directory(folder / asset_folder);
    const std::size_t digest = std::hash<std::string_view>{}(content) & 0xffff'ffff'ffffU;
    return (asset_folder / fmt::format("{}-{:012x}.{}", plain_name(name), digest, plain_name(extension))).string();
}

std::string Model::save(std::string_view name, std::string_view extension, std::string_view bytes) const {
    std::string saved = asset_name(name, extension, bytes);
    if (std::filesystem::exists(path_of(saved))) return saved;
    replace_file(path_of(saved), [&](const std::filesystem::path& draft) {
        write_stream(draft, [&](std::ofstream& stream) { stream << bytes; });
    });
    return saved;
}

std::string Model::save(std::string_view name, const Image& image) const {
    const bool is_bright = std::ranges::any_of(image.pixels, [](float value) { return value > 1.001F; });
    std::string saved =
        asset_name(name, is_bright ? "exr" : "png",
                   {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(float)});
    if (!std::filesystem::exists(path_of(saved))) write_image(registry, path_of(saved), image);
    return saved;
}

std::string Model::save(std::string_view name, const Mesh& mesh) const { return save(name, "ply", ply_bytes(mesh)); }

}  // namespace lucida
