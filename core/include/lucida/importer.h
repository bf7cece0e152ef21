/// Model formats. A file goes to the plugin that is named after its extension, if there is one, and else to "assimp".
#pragma once

#include <lucida/mesh.h>
#include <lucida/plugin/service.h>
#include <lucida/render/image.h>
#include <lucida/scene/node.h>

#include <set>

namespace lucida {

/// What an importer fills in. Y is up.
class Model {
public:
    /// `assets` is relative to `scene_folder`.
    Model(Registry& plugins, const std::filesystem::path& source, std::filesystem::path scene_folder,
          std::filesystem::path assets);

    std::vector<NodePtr> objects;
    Bounds bounds;
    /// Whether its own lights are enough to see it by.
    bool is_lit = false;
    std::set<std::string> warnings;

    using Setting = std::pair<std::string_view, Value>;
    /// An object to nest, or to add to `objects`. With a `name` it gets an id like it.
    std::shared_ptr<Node> make(Kind kind, std::string_view type, std::initializer_list<Setting> settings = {},
                               std::string_view name = {});
    /// A camera with its film, whose clipping suits `bounds`.
    std::shared_ptr<Node> make_camera(std::string_view type, const Matrix& to_world, double aspect,
                                      std::string_view name = {});

    /// These save an asset, and give the name by which the scene finds it.
    std::string save(std::string_view name, std::string_view extension, std::string_view bytes) const;
    std::string save(std::string_view name, const Image& image) const;
    /// As PLY, with its first attribute as vertex colours.
    std::string save(std::string_view name, const Mesh& mesh) const;

    std::filesystem::path path_of(const std::string& saved) const { return folder / saved; }
    Bitmap read_image(const std::filesystem::path& file) const { return read_bitmap(registry, file); }

private:
    std::string asset_name(std::string_view name, std::string_view extension, std::string_view content) const;

    Registry& registry;
    Origin origin;
    std::filesystem::path folder;
    std::filesystem::path asset_folder;
    std::map<std::string, int> id_uses;
};

class Importer : public Object {
public:
    static constexpr Kind kind = Kind::importer;

    /// An exception gives the cause alone.
    virtual void read(const std::filesystem::path& file, Model& model) const = 0;
};

}  // namespace lucida
