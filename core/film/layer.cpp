#include <lucida/render/layer.h>
#include <lucida/scene/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lucida {
namespace {

/// In the order of Output.
constexpr std::array<std::string_view, 12> types{"albedo", "normal",    "geo_normal",  "variance",
                                                 "depth",  "position",  "uv",          "dp_du",
                                                 "dp_dv",  "object_id", "material_id", "prim_index"};
constexpr std::array<std::string_view, 12> letters{"RGB", "XYZ", "XYZ", "RGB", "T", "XYZ",
                                                   "UV",  "XYZ", "XYZ", "I",   "I", "I"};

Output output_named(std::string_view type) {
    if (type == "sh_normal" || type == "normals") return Output::normal;
    if (type == "shape_index") return Output::object_id;
    const auto* found = std::ranges::find(types, type);
    if (found != types.end()) return static_cast<Output>(found - types.begin());
    const std::string hint = suggestion(type, types);
    throw std::invalid_argument(fmt::format(
        R"(unknown output "{}"{})", type, hint.empty() ? fmt::format("; there are {}", fmt::join(types, ", ")) : hint));
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace

std::string_view type_of(Output output) { return types.at(static_cast<std::size_t>(output)); }
std::string_view channel_letters(Output output) { return letters.at(static_cast<std::size_t>(output)); }

std::vector<Layer> parse_layers(std::string_view list) {
    constexpr std::size_t longest_name = 250;
    std::vector<Layer> layers;
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        const std::string_view entry = trimmed(list.substr(start, end - start));
        start = end + 1;
        if (entry.empty()) continue;
        const std::size_t colon = entry.rfind(':');
        Layer layer{std::string(trimmed(entry.substr(0, colon))), output_named(trimmed(entry.substr(colon + 1)))};
        if (layer.name.empty() || layer.name.size() > longest_name || layer.name.starts_with("guide.")) {
            throw std::invalid_argument(fmt::format(R"("{}" cannot be the name of a layer)", layer.name));
        }
        if (std::ranges::count(layers, layer.name, &Layer::name) > 0) {
            throw std::invalid_argument(fmt::format(R"(two layers are named "{}")", layer.name));
        }
        layers.push_back(std::move(layer));
    }
    return layers;
}

}  // namespace lucida
