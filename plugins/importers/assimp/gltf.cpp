#include "fixtures.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace lucida {
namespace {

using Json = nlohmann::json;
using Triple = std::array<float, 3>;

Json read_json(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    // A GLB file's JSON follows twenty bytes that begin with "glTF".
    if (stream.peek() == 'g') stream.seekg(20);
    Json root;
    stream >> root;
    return root;
}

aiCamera camera_from(const Json& source) {
    aiCamera camera;
    camera.mLookAt = {0, 0, -1};
    if (source.contains("orthographic")) {
        camera.mOrthographicWidth = abs(source["orthographic"].value("xmag", 1.0F));
        camera.mAspect = camera.mOrthographicWidth / abs(source["orthographic"].value("ymag", 1.0F));
    } else {
        camera.mAspect = source.at("perspective").value("aspectRatio", 4.0F / 3);
        camera.mHorizontalFOV = 2 * std::atan(std::tan(source["perspective"].value("yfov", 0.7F) / 2) * camera.mAspect);
    }
    return camera;
}

aiLight light_from(const Json& source) {
    aiLight light;
    const std::string type = source.value("type", "point");
    light.mType = type == "spot" ? aiLightSource_SPOT : aiLightSource_POINT;
    if (type == "directional") light.mType = aiLightSource_DIRECTIONAL;
    light.mDirection = {0, 0, -1};
    const auto [red, green, blue] = source.value("color", Triple{1, 1, 1});
    light.mColorDiffuse = aiColor3D(red, green, blue) * source.value("intensity", 1.0F);
    light.mAngleInnerCone = 2 * source.value("/spot/innerConeAngle"_json_pointer, 0.0F);
    light.mAngleOuterCone = 2 * source.value("/spot/outerConeAngle"_json_pointer, pi / 4);
    return light;
}

/// Assimp keeps the order of children, so its tree and the file's are walked side by side.
void gather(const Json& root, const Json& indices, std::span<aiNode* const> nodes, Fixtures& fixtures) {
    for (std::size_t i = 0; i < std::min(indices.size(), nodes.size()); ++i) {
        const Json& source = root.at("nodes").at(indices[i].get<std::size_t>());
        if (const int camera = source.value("camera", -1); camera >= 0) {
            fixtures.cameras.emplace_back(nodes[i], camera_from(root.at("cameras").at(camera)));
        }
        if (const int light = source.value("/extensions/KHR_lights_punctual/light"_json_pointer, -1); light >= 0) {
            const Json& lights = root.at("/extensions/KHR_lights_punctual/lights"_json_pointer);
            fixtures.lights.emplace_back(nodes[i], light_from(lights.at(light)));
        }
        gather(root, source.value("children", Json::array()), {nodes[i]->mChildren, nodes[i]->mNumChildren}, fixtures);
    }
}

/// Assimp numbers materials in its own order, so they are told by name and colour.
void add_emissive_strength(const Json& source, const aiScene& scene) {
    const float strength =
        source.value("/extensions/KHR_materials_emissive_strength/emissiveStrength"_json_pointer, 1.0F);
    if (strength == 1) return;
    const auto [red, green, blue] = source.value("emissiveFactor", Triple{});
    for (aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        aiColor3D color;
        material->Get(AI_MATKEY_COLOR_EMISSIVE, color);
        if (source.value("name", "") == material->GetName().C_Str() && color == aiColor3D(red, green, blue)) {
            material->AddProperty(&strength, 1, AI_MATKEY_EMISSIVE_INTENSITY);
        }
    }
}

}  // namespace

Fixtures mend_gltf(const std::filesystem::path& file, const aiScene& scene) {
    const Json root = read_json(file);
    if (!root.value("/asset/version"_json_pointer, Json("")).dump().starts_with("\"2")) return {};
    for (const Json& material : root.value("materials", Json::array())) add_emissive_strength(material, scene);
    const Json tops = root.at("scenes").at(root.value("scene", 0)).value("nodes", Json::array());
    const std::span<aiNode* const> children(scene.mRootNode->mChildren, scene.mRootNode->mNumChildren);
    Fixtures fixtures;
    gather(root, tops, tops.size() == 1 ? std::span(&scene.mRootNode, 1) : children, fixtures);
    return fixtures;
}

}  // namespace lucida
