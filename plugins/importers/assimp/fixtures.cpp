#include "fixtures.h"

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

    float irradiance_at(const Bounds& bounds) const {
        if (light.mType == aiLightSource_DIRECTIONAL) return luminance(strength());
        const float distance = max(length(to_world.affine().origin - bounds.center()), length(bounds.size()) / 4);
        return luminance(strength()) / square(distance);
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

/// Exporters disagree by factors of a thousand on what a light's number means, and a render has no automatic exposure.
float exposure_for(const std::vector<Lamp>& lamps, Model& model) {
    float irradiance = 0;
    for (const Lamp& lamp : lamps) irradiance += lamp.irradiance_at(model.bounds);
    if (lamps.empty() || (irradiance > 0.5F && irradiance < 12)) return 1;
    model.warnings.insert(std::string("its lights would leave the picture ") + (irradiance < 1 ? "dark" : "white") +
                          ", and are all scaled by the same factor");
    return 3 / irradiance;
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

void add_fixtures(const Fixtures& fixtures, const Poses& poses, Model& model) {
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
    const float exposure = exposure_for(lamps, model);
    for (const Lamp& lamp : lamps) model.objects.push_back(lamp.node(exposure, model));
    model.is_lit = model.is_lit || !lamps.empty();
}

}  // namespace lucida
