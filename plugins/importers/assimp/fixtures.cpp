#include "fixtures.h"

#include <lucida/math/functions.h>

#include <algorithm>
#include <cmath>

namespace lucida {
namespace {

double degrees(float angle) { return angle * (180 / pi); }

/// Without the node's scale, which cameras and lights ignore.
Matrix aimed(const Matrix& pose, const aiVector3D& position, const aiVector3D& forward, const aiVector3D& up) {
    const Affine map = pose.affine();
    const auto precise = [](Vec3 v) { return Vec3d{v.x, v.y, v.z}; };
    return Matrix::translation(precise(map.point(converted(position)))) *
           Matrix::look_at({}, precise(map.vector(converted(forward))), precise(map.vector(converted(up))));
}

void add_camera(const aiCamera& camera, const Matrix& pose, const char* name, Model& model) {
    const Matrix to_world = aimed(pose, camera.mPosition, camera.mLookAt, camera.mUp);
    const double aspect = camera.mAspect > 0 ? camera.mAspect : 4.0 / 3;
    const double fov = degrees(camera.mHorizontalFOV);
    const double half_width = camera.mOrthographicWidth;
    if (to_world.finite() && half_width > 0) {
        const Matrix widened = to_world * Matrix::scaling({half_width, half_width, 1});
        model.objects.push_back(model.make_camera("orthographic", widened, aspect, name));
    } else if (to_world.finite() && std::abs(fov - 1) > 1e-4 && fov > 0 && fov < 180) {
        // Exactly one degree is what Assimp gives for an FBX camera that states no field of view.
        const auto node = model.make_camera("perspective", to_world, aspect, name);
        node->set("fov", fov);
        model.objects.push_back(node);
    } else {
        model.warnings.insert("the camera \"" + std::string(name) + "\" has no usable view, and is left out");
    }
}

struct Lamp {
    const char* name = "";
    aiLight light{};
    Matrix to_world{};

    Color strength() const { return converted(light.mColorDiffuse); }

    float irradiance_at(Vec3 point) const {
        const Affine map = to_world.affine();
        const Vec3 way = point - map.origin;
        if (light.mType == aiLightSource_DIRECTIONAL) return luminance(strength());
        if (light.mType == aiLightSource_SPOT && dot(normalize(way), map.z) < cos(light.mAngleOuterCone / 2)) return 0;
        return luminance(strength()) / max(length_squared(way), 1e-20F);
    }

    NodePtr node(float exposure, Model& model) const {
        const Color value = strength() * exposure;
        if (light.mType == aiLightSource_DIRECTIONAL) {
            const Vec3 travel = to_world.affine().z;
            return model.make(Kind::light, "directional",
                              {{"direction", Vec3d{travel.x, travel.y, travel.z}}, {"irradiance", value}}, name);
        }
        const bool is_spot = light.mType == aiLightSource_SPOT;
        auto result =
            model.make(Kind::light, is_spot ? "spot" : "point", {{"to_world", to_world}, {"intensity", value}}, name);
        if (is_spot) {
            const float cutoff = clamp(light.mAngleOuterCone / 2, 1e-3F, 3.14F);
            result->set("cutoff_angle", degrees(cutoff));
            result->set("beam_width", degrees(clamp(light.mAngleInnerCone / 2, 0.0F, cutoff * 0.999F)));
        }
        return result;
    }
};

/// The irradiance that four fifths of the lit surface stay below, by its size in the first camera's picture.
float typical_irradiance(std::span<const Lamp> lamps, std::span<const Patch> patches, const Model& model) {
    const auto camera = std::ranges::find(model.objects, "perspective", &Node::type);
    const auto prominence = [&](const Patch& patch) {
        if (camera == model.objects.end()) return patch.area;
        const Vec3 p = std::get<Matrix>((*camera)->find("to_world")->value).affine().inverse_point(patch.position);
        const double half_fov = std::get<double>((*camera)->find("fov")->value) / 2;
        const bool is_in_view = degrees(acos(normalize(p).z)) < half_fov;
        return min(patch.area / length_squared(p), 1.0F) * (is_in_view ? 1 : 1e-3F);
    };
    std::vector<std::pair<float, float>> readings;
    float total = 0;
    for (const Patch& patch : patches) {
        float irradiance = 0;
        for (const Lamp& lamp : lamps) irradiance += lamp.irradiance_at(patch.position);
        if (irradiance > 0) total += readings.emplace_back(irradiance, prominence(patch)).second;
    }
    std::ranges::sort(readings);
    for (float below = 0; const auto& [irradiance, weight] : readings) {
        below += weight;
        if (below >= 0.8F * total) return irradiance;
    }
    return 0;
}

/// Exporters disagree by factors of a thousand on what a light's number means, and a render has no automatic exposure.
float exposure_for(float irradiance, Model& model) {
    if (irradiance == 0 || (irradiance > 0.5F && irradiance < 12)) return 1;
    model.warnings.insert(std::string("its lights would leave the picture ") + (irradiance < 1 ? "dark" : "white") +
                          ", and are all scaled by the same factor");
    return 4 / irradiance;
}

}  // namespace

Fixtures fixtures_by_name(const aiScene& scene) {
    Fixtures fixtures;
    for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras)) {
        fixtures.cameras.emplace_back(scene.mRootNode->FindNode(camera->mName), *camera);
    }
    for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) {
        fixtures.lights.emplace_back(scene.mRootNode->FindNode(light->mName), *light);
    }
    return fixtures;
}

void add_fixtures(const Fixtures& fixtures, const Poses& poses, std::span<const Patch> patches, Model& model) {
    for (const auto& [node, camera] : fixtures.cameras) {
        if (node != nullptr) add_camera(camera, poses.at(node), node->mName.C_Str(), model);
    }
    std::vector<Lamp> lamps;
    for (const auto& [node, light] : fixtures.lights) {
        if (node == nullptr || !(luminance(converted(light.mColorDiffuse)) > 0)) continue;
        const Vec3 up = Frame::about(normalize(converted(light.mDirection))).y;
        const Lamp lamp{node->mName.C_Str(), light,
                        aimed(poses.at(node), light.mPosition, light.mDirection, {up.x, up.y, up.z})};
        const bool is_known = light.mType == aiLightSource_DIRECTIONAL || light.mType == aiLightSource_POINT ||
                              light.mType == aiLightSource_SPOT;
        if (is_known && lamp.to_world.finite() && is_finite(lamp.strength())) {
            lamps.push_back(lamp);
        } else {
            model.warnings.insert("the light \"" + std::string(lamp.name) +
                                  "\" is no sun, point or spot, and is left out");
        }
    }
    const float exposure = exposure_for(typical_irradiance(lamps, patches, model), model);
    for (const Lamp& lamp : lamps) model.objects.push_back(lamp.node(exposure, model));
    model.is_lit = model.is_lit || !lamps.empty();
}

}  // namespace lucida
