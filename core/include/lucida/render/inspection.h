/// What a render can tell about one pixel.
#pragma once

#include <lucida/render/wave.h>

#include <optional>

namespace lucida {

struct Pick {
    int object = -1;  ///< An index into `ResolvedScene::objects`.
    Vec3 position{};
    Vec3 normal{};  ///< The shading normal.
    Vec2 uv{};
    float distance = 0;
};

enum class RayRole { primary, shadow, reflected, transmitted, scattered };

struct Contribution {
    Term term = Term::direct;
    Color light{};  ///< As it reaches the pixel.
};

struct InspectedRay {
    RayRole role = RayRole::primary;
    int parent = -1;  ///< The ray at whose hit this one starts.
    Vec3 origin{};
    Vec3 direction{};
    float length = infinity;  ///< To the hit or the light.
    std::optional<Pick> hit{};
    float visibility = 1;  ///< For a shadow ray: the share that got through.
    std::vector<Contribution> contributions{};
};

}  // namespace lucida
