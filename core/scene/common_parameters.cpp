#include "scene/common_parameters.h"

#include <lucida/plugin/registry.h>

namespace lucida {
namespace {

void describe(Description<std::monostate>& /*about*/) {}

void describe(Description<ShapeCommon>& about) {
    using Self = ShapeCommon;
    about.value(&Self::to_world, "to_world", "Where it stands; may be an animation");
    about.value(&Self::flip_normals, "flip_normals", "Swaps its front and its back");
    about.nested(&Self::material, "bsdf", "Its material; by default matte grey, or black if it is a light").any_name();
    about.nested(&Self::light, "emitter", "Makes it glow").any_name();
    about.nested(&Self::interior, "interior", "The medium behind its surface");
    about.nested(&Self::exterior, "exterior", "The medium in front of its surface");
    about.value(&Self::silhouette_weight, "silhouette_sampling_weight", "Has no effect");
}

void describe(Description<CameraCommon>& about) {
    using Self = CameraCommon;
    about.value(&Self::to_world, "to_world", "Where it stands, looking along +Z; may be an animation");
    about.value(&Self::shutter_open, "shutter_open", "When the exposure begins");
    about.value(&Self::shutter_close, "shutter_close", "When the exposure ends");
    about.nested(&Self::film, "film", "The image's size and filter").any_name();
    about.nested(&Self::sampler, "sampler", "Where its random numbers come from").any_name();
    about.nested(&Self::medium, "medium", "The medium that it stands in").any_name();
}

void describe(Description<SamplerCommon>& about) {
    about.value(&SamplerCommon::sample_count, "sample_count", "Samples for each pixel").range(1, 0x1p30F);
    about.value(&SamplerCommon::seed, "seed", "Another seed gives other noise");
}

void describe(Description<LightCommon>& about) {
    about.value(&LightCommon::sampling_weight, "sampling_weight", "Scales how often it is sampled").at_least(0);
    about.nested(&LightCommon::medium, "medium", "Has no effect: light is traced from the camera's medium").any_name();
}

template <class T>
std::span<const Parameter> parameters_of(const T& /*common*/) {
    static const Declaration declaration = [] {
        Declaration result;
        Description<T> about(result);
        describe(about);
        return result;
    }();
    return declaration.parameters;
}

}  // namespace

Common default_common(Kind kind) {
    switch (kind) {
        case Kind::primitive:
            return ShapeCommon{};
        case Kind::camera:
            return CameraCommon{};
        case Kind::sampler:
            return SamplerCommon{};
        case Kind::light:
            return LightCommon{};
        default:
            return {};
    }
}

std::span<const Parameter> common_parameters(Kind kind) {
    return std::visit([](const auto& common) { return parameters_of(common); }, default_common(kind));
}

}  // namespace lucida
