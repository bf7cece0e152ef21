/// The parameters that core reads for every plugin of a kind.
#pragma once

#include <lucida/film.h>
#include <lucida/light.h>
#include <lucida/material.h>
#include <lucida/sampler.h>

#include "trace/motion.h"

#include <variant>

namespace lucida {

/// Core only passes a medium's id on.
struct AnyMedium {
    static constexpr Kind kind = Kind::medium;
};

struct ShapeCommon {
    Motion to_world;
    Flag flip_normals;
    Ref<Material> material;
    Ref<Light> light;
    Ref<AnyMedium> interior;
    Ref<AnyMedium> exterior;
    float silhouette_weight = 1;
};

struct CameraCommon {
    Motion to_world;
    float shutter_open = 0;
    float shutter_close = 0;
    Ref<Film> film;
    Ref<Sampler> sampler;
    Ref<AnyMedium> medium;
};

struct SamplerCommon {
    int sample_count = 4;
    int seed = 0;
};

struct LightCommon {
    float sampling_weight = 1;
    Ref<AnyMedium> medium;
};

using Common = std::variant<std::monostate, ShapeCommon, CameraCommon, SamplerCommon, LightCommon>;

/// The struct that `common_parameters(kind)` describes, with its defaults.
Common default_common(Kind kind);

}  // namespace lucida
