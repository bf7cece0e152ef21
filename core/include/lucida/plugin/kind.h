/// The kinds of plugin, and the tag that names each in scene files and library names.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace lucida {

enum class Kind {
    primitive,
    material,
    camera,
    integrator,
    light,
    texture,
    sampler,
    filter,
    film,
    medium,
    phase,
    volume,
    // The rest serve the program, and cannot stand in a scene.
    image_format,
    importer,
    denoiser,
    cluster,
};

inline constexpr std::array<std::string_view, 16> kind_tags{
    "shape", "bsdf",   "sensor", "integrator", "emitter", "texture",  "sampler",  "rfilter",
    "film",  "medium", "phase",  "volume",     "image",   "importer", "denoiser", "cluster"};

constexpr std::string_view tag_of(Kind kind) { return kind_tags[static_cast<std::size_t>(kind)]; }
constexpr bool stands_in_scenes(Kind kind) { return kind < Kind::image_format; }

}  // namespace lucida
