/// A model's images, as textures of the scene.
#pragma once

#include <lucida/importer.h>

#include <assimp/scene.h>

#include <optional>

namespace lucida {

enum class Channel { color, normal, grey, green, blue, alpha };

/// What a parameter takes from an image. A scene has no texture for arithmetic, so that is baked into a new image.
struct Recipe {
    Channel channel = Channel::color;
    Color factor = 1;
    float cutoff = 0;  ///< If positive, values become 0 below it and 1 above.
};

class Textures {
public:
    Textures(const aiScene& source, std::filesystem::path model_folder, Model& target)
        : scene(source), folder(std::move(model_folder)), model(target) {}

    /// For the first of `slots` that has an image: a texture, or a plain value if the image is all one. Nothing if
    /// there is none, or it cannot be read, which leaves a warning.
    std::optional<Value> get(const aiMaterial& material, std::initializer_list<aiTextureType> slots,
                             Recipe recipe = {});

private:
    struct Source {
        std::string name{};
        std::string saved{};  ///< Empty if it cannot be read.
    };

    const Source& source_named(const std::string& name);
    std::string save_embedded(const aiTexture& texture, const std::string& stem);
    std::string save_file(const std::string& name, const std::string& stem);
    const Bitmap& pixels_of(const std::filesystem::path& file);
    /// The name of an image, or a plain value.
    std::optional<Value> prepare(const Source& source, const Recipe& recipe);

    const aiScene& scene;
    std::filesystem::path folder;
    Model& model;
    std::map<std::string, Source> sources;
    std::map<std::tuple<std::string, Channel, float, float, float, float>, std::optional<Value>> prepared;
    std::filesystem::path last_file;
    Bitmap last_pixels;
};

}  // namespace lucida
