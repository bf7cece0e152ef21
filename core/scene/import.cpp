#include <lucida/image_format.h>
#include <lucida/importer.h>
#include <lucida/scene/import.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace lucida {
namespace {

Vec3d precise(Vec3 v) { return {v.x, v.y, v.z}; }

/// Looks from the front, a little to the right and above, from just far enough to see the whole box.
void add_framing_camera(Model& model) {
    constexpr double fov = 35;
    constexpr float aspect = 4.0F / 3;
    const Vec3 back = normalize({0.55F, 0.4F, 1});
    const Frame view = Frame::about(back, cross({0, 1, 0}, back));
    const float spread = 0.95F * std::tan(radians(fov) / 2);
    float distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 p = view.to_local(model.bounds.corner(corner) - model.bounds.center());
        distance = max(distance, p.z + max(abs(p.x), abs(p.y) * aspect) / spread);
    }
    const Vec3 target = model.bounds.center();
    const Matrix pose = Matrix::look_at(precise(target + back * distance), precise(target), {0, 1, 0});
    const auto camera = model.make_camera("perspective", pose, aspect, "camera");
    camera->set("fov", fov);
    model.objects.insert(model.objects.begin(), camera);
}

/// A grey sky, a key light over the camera's left shoulder, and a rim light from behind.
void add_studio_light(Model& model) {
    const auto camera = std::ranges::find(model.objects, Kind::camera, &Node::kind);
    const Affine view = std::get<Matrix>((*camera)->find("to_world")->value).affine();
    const auto add_lamp = [&](const char* name, Vec3 travel, Color irradiance) {
        const Vec3d direction = precise(normalize(view.vector(travel)));
        model.objects.push_back(
            model.make(Kind::light, "directional", {{"direction", direction}, {"irradiance", irradiance}}, name));
    };
    model.objects.push_back(model.make(Kind::light, "constant", {{"radiance", Color{0.2F, 0.22F, 0.26F}}}, "sky"));
    add_lamp("key_light", {-0.7F, -0.6F, 0.8F}, {2.8F, 2.7F, 2.5F});
    add_lamp("rim_light", {0.8F, -0.5F, -0.5F}, {0.8F, 0.85F, 0.9F});
}

}  // namespace

bool is_model(const std::filesystem::path& file) {
    return std::ranges::count(model_extensions, extension_of(file)) > 0;
}

ResolvedScene import_model(Registry& registry, const std::filesystem::path& model,
                           const std::filesystem::path& scene_file, Staging staging) {
    const std::filesystem::path folder = std::filesystem::absolute(scene_file).parent_path();
    Model content(registry, model, folder, scene_file.stem().string() + "_assets");
    try {
        std::error_code error;
        if (std::filesystem::file_size(model, error) == 0) throw std::runtime_error("the file is empty");
        if (error) throw std::runtime_error("cannot read it: " + error.message());
        if (!is_model(model))
            throw std::runtime_error("a model's name must end with .gltf, .glb, .obj, .fbx, .ply or .stl");
        const std::string extension = extension_of(model);
        const bool has_own = has_service(registry, Kind::importer, extension);
        make_service<Importer>(registry, has_own ? extension : "assimp")->read(model, content);
        if (content.bounds.empty()) throw std::runtime_error("the file holds no faces");
        if (!content.bounds.finite()) throw std::runtime_error("a position is not a finite number");
    } catch (const std::exception& error) {
        throw SceneError({std::make_shared<const std::filesystem::path>(model)}, error.what());
    }
    if (staging == Staging::complete) {
        if (std::ranges::count(content.objects, Kind::camera, &Node::kind) == 0) add_framing_camera(content);
        if (!content.is_lit) add_studio_light(content);
    }
    ResolvedScene scene{.file = scene_file, .objects = std::move(content.objects), .search_path = {folder}};
    for (const std::string& warning : content.warnings) scene.warnings.push_back(model.string() + ": " + warning);
    return scene;
}

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "lucida-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    folder = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

}  // namespace lucida
