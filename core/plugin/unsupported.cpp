#include "plugin/unsupported.h"

#include <string>

namespace lucida {
namespace {

struct Gap {
    Kind kind;
    std::string_view types;  ///< Each between spaces.
    std::string_view reason;
};

constexpr std::string_view polarised = "it needs polarised light";
constexpr std::string_view spectral = "it needs spectral rendering";
constexpr std::string_view absent = "nothing stands in for it";

constexpr std::array gaps{
    Gap{Kind::material, " circular measured_polarized polarizer retarder ", polarised},
    Gap{Kind::material, " measured ", "it needs measured reflectance data"},
    Gap{Kind::material, " hair ", absent},
    Gap{Kind::integrator, " stokes ", polarised},
    Gap{Kind::integrator, " prb prb_basic prb_projective prbvolpath direct_projective sdf_direct_reparam ",
        "it needs differentiable rendering"},
    Gap{Kind::integrator, " aov depth moment ptracer volprim_rf_basic ", absent},
    Gap{Kind::film, " specfilm ", spectral},
    Gap{Kind::texture, " blackbody d65 irregular regular srgb uniform ", spectral},
    Gap{Kind::texture, " rawconstant ", absent},
    Gap{Kind::camera, " batch distant irradiancemeter radiancemeter ", "it is a measuring instrument"},
    Gap{Kind::primitive, " blender ellipsoids ellipsoidsmesh merge sdfgrid ", absent},
    Gap{Kind::light, " directionalarea timed_sunsky ", absent},
    Gap{Kind::phase, " blendphase rayleigh sggx tabphase ", absent},
};

}  // namespace

std::optional<std::string_view> why_unsupported(Kind kind, std::string_view type) {
    if (type.find(' ') != std::string_view::npos) return {};
    const std::string word = ' ' + std::string(type) + ' ';
    for (const Gap& gap : gaps) {
        if (gap.kind == kind && gap.types.find(word) != std::string_view::npos) return gap.reason;
    }
    return {};
}

}  // namespace lucida
