#include "textures.h"

#include <lucida/image_format.h>
#include <lucida/texels.h>

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>

namespace lucida {
namespace {

namespace fs = std::filesystem;

std::string with_slashes(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return name;
}

/// glTF names files by URI, in which a space is %20.
std::string percent_decoded(std::string name) {
    for (std::size_t i = 0; i + 2 < name.size(); ++i) {
        unsigned char byte = 0;
        if (name[i] == '%' && std::from_chars(&name[i + 1], &name[i + 3], byte, 16).ptr == &name[i + 3]) {
            name.replace(i, 3, 1, static_cast<char>(byte));
        }
    }
    return name;
}

/// Follows a path whose letter case may differ from the files', as one that was written on Windows.
fs::path in_any_case(fs::path place, const fs::path& relative) {
    std::error_code ignored;
    for (const fs::path& part : relative) {
        fs::path next = place / part;
        if (!fs::exists(next, ignored)) {
            for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
                if (strcasecmp(entry.path().filename().c_str(), part.c_str()) == 0) next = entry.path();
            }
        }
        place = next;
    }
    return place;
}

/// Models often hold the path on their author's disk, with the image now beside them.
fs::path find_image(const fs::path& folder, const std::string& name) {
    for (const fs::path written : {with_slashes(name), with_slashes(percent_decoded(name))}) {
        for (const fs::path& guess : {written, written.filename(), "textures" / written.filename()}) {
            std::error_code ignored;
            if (fs::path found = in_any_case(folder, guess); fs::is_regular_file(found, ignored)) return found;
        }
    }
    throw std::runtime_error("cannot find the image \"" + name + '"');
}

Image baked(const Bitmap& bitmap, const Recipe& recipe) {
    const Texels texels = Texels::of(bitmap);
    const TexelFormat format = Texels::format_of(bitmap, recipe.channel != Channel::color);
    Image image{.width = bitmap.width, .height = bitmap.height, .channels = {"R", "G", "B"}};
    image.pixels.reserve(std::size_t{3} * bitmap.width * bitmap.height);
    for (int i = 0; i < bitmap.width * bitmap.height; ++i) {
        const auto [stored, alpha] = texels.at(format, i);
        const std::array<Color, 6> channels{stored, stored, luminance(stored), stored.g, stored.b, alpha};
        Color value = channels[static_cast<std::size_t>(recipe.channel)] * recipe.factor;
        if (recipe.cutoff > 0) value = value.r < recipe.cutoff ? 0.0F : 1.0F;
        image.pixels.insert(image.pixels.end(), {value.r, value.g, value.b});
    }
    return image;
}

/// OBJ has one keyword for height maps and normal maps. The second kind is pale blue.
bool looks_like_normals(const Bitmap& bitmap) {
    const int count = bitmap.width * bitmap.height;
    float blueness = 0;
    for (int i = 0; i < count; i += count / 1000 + 1) {
        const Color c = Texels::of(bitmap).at(Texels::format_of(bitmap, true), i).color;
        blueness += c.b - (c.r + c.g) / 2 - 0.1F;
    }
    return blueness > 0;
}

/// Assimp folds glTF's offset, rotation and scale into its own convention, in which v points up; this unfolds them.
Matrix uv_matrix(const aiUVTransform& given) {
    const SinCos turn = sincos(-given.mRotation);
    const aiVector2D scale = given.mScaling;
    const float across = given.mTranslation.x - scale.x * (turn.sin - turn.cos + 1) / 2;
    const float down = scale.y * (turn.sin + turn.cos - 1) / 2 + 1 - scale.y - given.mTranslation.y;
    return Matrix::translation({across, down, 0}) * Matrix::rotation({0, 0, 1}, given.mRotation * 180 / pi) *
           Matrix::scaling({scale.x, scale.y, 1});
}

}  // namespace

const Bitmap& Textures::pixels_of(const fs::path& file) {
    if (file != last_file) last_pixels = model.read_image(file);
    last_file = file;
    return last_pixels;
}

std::string Textures::save_embedded(const aiTexture& texture, const std::string& stem) {
    if (texture.mHeight != 0) throw std::runtime_error("an embedded image is in no file format");
    std::string saved =
        model.save(stem, texture.achFormatHint, {reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
    pixels_of(model.path_of(saved));
    return saved;
}

/// Reads it as an image first, so a model cannot have any other file copied.
std::string Textures::save_file(const std::string& name, const std::string& stem) {
    const fs::path file = find_image(folder, name);
    pixels_of(file);
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    std::string saved = model.save(stem, extension_of(file), bytes.view());
    last_file = model.path_of(saved);
    return saved;
}

const Textures::Source& Textures::source_named(const std::string& name) {
    const auto [entry, is_new] = sources.try_emplace(name);
    Source& source = entry->second;
    if (!is_new) return source;
    const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str());
    source.name = fs::path(with_slashes(embedded != nullptr ? embedded->mFilename.C_Str() : name)).stem();
    if (source.name.empty()) source.name = "image";
    try {
        source.saved = embedded != nullptr ? save_embedded(*embedded, source.name) : save_file(name, source.name);
    } catch (const std::runtime_error& error) {
        model.warnings.insert(std::string(error.what()) + "; a plain colour stands for it");
    }
    return source;
}

std::optional<Value> Textures::prepare(const Source& source, const Recipe& recipe) {
    const bool is_whole = recipe.channel == Channel::color || recipe.channel == Channel::grey;
    if (is_whole && recipe.factor == Color(1)) return source.saved;
    const Bitmap& bitmap = pixels_of(model.path_of(source.saved));
    if (recipe.channel == Channel::normal) {
        if (looks_like_normals(bitmap)) return source.saved;
        model.warnings.insert("the height map \"" + source.name +
                              "\" is left out, since the file gives no height for it");
        return std::nullopt;
    }
    const Image image = baked(bitmap, recipe);
    if (!std::equal(image.pixels.begin() + 3, image.pixels.end(), image.pixels.begin())) {
        return model.save(source.name, image);
    }
    if (recipe.channel == Channel::color) return image.color(0, 0);
    return double{image.pixels[0]};
}

std::optional<Value> Textures::get(const aiMaterial& material, std::initializer_list<aiTextureType> slots,
                                   Recipe recipe) {
    const auto* const slot =
        std::ranges::find_if(slots, [&](aiTextureType s) { return material.GetTextureCount(s) > 0; });
    aiString name;
    if (slot == slots.end() || material.Get(AI_MATKEY_TEXTURE(*slot, 0), name) != AI_SUCCESS) return std::nullopt;
    const Source& source = source_named(name.C_Str());
    if (source.saved.empty()) return std::nullopt;
    const auto [entry, is_new] = prepared.try_emplace(
        {source.saved, recipe.channel, recipe.factor.r, recipe.factor.g, recipe.factor.b, recipe.cutoff});
    std::optional<Value>& value = entry->second;
    if (is_new) value = prepare(source, recipe);
    if (!value || !std::holds_alternative<std::string>(*value)) return value;

    auto texture = model.make(Kind::texture, "bitmap", {{"filename", *value}});
    if (recipe.channel != Channel::color && std::get<std::string>(*value) == source.saved) texture->set("raw", true);
    int wrap = aiTextureMapMode_Wrap;
    material.Get(AI_MATKEY_MAPPINGMODE_U(*slot, 0), wrap);
    if (wrap != aiTextureMapMode_Wrap) {
        texture->set("wrap_mode", std::string(wrap == aiTextureMapMode_Mirror ? "mirror" : "clamp"));
    }
    aiUVTransform transform;
    material.Get(AI_MATKEY_UVTRANSFORM(*slot, 0), transform);
    if (const Matrix to_uv = uv_matrix(transform); to_uv != Matrix{} && to_uv.finite()) texture->set("to_uv", to_uv);
    return texture;
}

}  // namespace lucida
