#include "scene/upgrade.h"

#include <lucida/scene/spelling.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lucida {
namespace {

void keep_only(Node& node, std::initializer_list<std::string_view> names) {
    std::erase_if(node.properties,
                  [names](const Property& p) { return std::ranges::find(names, p.name) == names.end(); });
}

void upgrade_integrator(OldObject& old) {
    Node& node = old.node;
    if (old.is({"adaptive", "irrcache", "multichannel"}) && node.child(Kind::integrator)) {
        old.approximate("gives way to the first integrator inside it");
        old.become(node.child(Kind::integrator));
    } else if (old.is({"mlt", "pssmlt", "erpt", "ptracer", "vpl"})) {
        old.approximate("is replaced by \"bdpt\"");
        node.type = "bdpt";
        keep_only(node, {"max_depth", "rr_depth", "hide_emitters"});
    } else if (old.is({"ppm", "sppm", "photonmapper"})) {
        if (node.type != "sppm") old.approximate("is replaced by \"sppm\"");
        node.type = "sppm";
        keep_only(node,
                  {"max_depth", "rr_depth", "hide_emitters", "photon_count", "initial_radius", "alpha", "max_passes"});
    } else if (old.is({"volpath_simple"})) {
        node.type = "volpath";
    }
    old.drop({"strict_normals", "sample_direct", "show_weighted"});
}

void upgrade_film(OldObject& old) {
    if (old.is({"ldrfilm"})) {
        const double gamma = old.take_number("gamma", -1);
        if (old.take_number("exposure", 0) != 0 || old.take_word("tonemap_method", "gamma") != "gamma" ||
            (gamma != -1 && std::abs(gamma - 2.2) > 0.01)) {
            old.approximate("loses its tone mapping: PNG and JPEG are written as sRGB");
        }
        old.drop({"tonemap_method", "key", "burn", "file_format"});
    }
    if (old.is({"mfilm"})) old.drop({"file_format", "digits", "variable"});
    if (old.is({"ldrfilm", "tiledhdrfilm", "mfilm"})) old.node.type = "hdrfilm";
    old.drop({"banner", "high_quality_edges", "attach_log", "channel_names", "gamma"});
    std::erase_if(old.node.properties, [](const Property& property) {
        return property.name.starts_with("label[") || property.name.starts_with("metadata[");
    });
}

void upgrade_sampler(OldObject& old) {
    if (old.is({"halton", "hammersley"})) old.node.type = "sobol";
    old.drop({"dimension", "scramble"});
}

void upgrade_camera(OldObject& old) {
    if (old.is({"perspective_rdist"})) {
        old.approximate("loses its lens distortion");
        old.node.type = "perspective";
        old.drop({"kc"});
    }
    // Blender's exporter wrote it for every camera.
    if (old.is({"perspective", "orthographic"})) old.drop({"focus_distance"});
}

void upgrade_light(OldObject& old) {
    old.drop({"sampling_weight"});
    if (old.is({"envmap"})) old.drop({"gamma", "cache"});
    if (!old.is({"sun", "sky", "sunsky"})) return;
    if (!old.is({"sunsky"})) {
        old.rename("scale", old.node.type + "_scale");
        old.supply(old.is({"sun"}) ? "sky_scale" : "sun_scale", 0.0);
        old.node.type = "sunsky";
    }
    const double scale = old.take_number("scale", 1);
    old.supply("sun_scale", scale);
    old.supply("sky_scale", scale);
    old.supply("sun_aperture", 0.5358 * old.take_number("sun_radius_scale", 1));
    old.drop({"resolution"});
    // The old sky has +Y up, north at -Z and east at +X.
    const Matrix old_compass{{{{0, -1, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}}}};
    const Matrix unmoved;
    const Property* placed = old.node.find("to_world");
    const Matrix* pose = placed != nullptr ? std::get_if<Matrix>(&placed->value) : &unmoved;
    if (pose != nullptr) old.node.set("to_world", *pose * old_compass);
}

void upgrade_shape(OldObject& old) {
    if (old.take("max_smooth_angle"))
        old.approximate("loses maxSmoothAngle: its own normals, or smooth ones, are used");
    if (old.is({"obj", "ply"})) old.drop({"collapse", "load_materials", "srgb"});
}

void upgrade_medium(OldObject& old) {
    if (old.is({"heterogeneous"})) {
        old.rename("density", "sigma_t");
        old.drop({"method", "step_size"});
        if (old.take("orientation")) old.approximate("loses its orientation volume");
    }
    if (old.node.find("sigma_s") != nullptr || old.node.find("sigma_a") != nullptr) {
        const Color scattering = old.take_color("sigma_s", 0);
        const Color extinction = scattering + old.take_color("sigma_a", 0);
        const auto share = [&](int c) { return extinction[c] > 0 ? scattering[c] / extinction[c] : 0; };
        old.supply("sigma_t", extinction);
        old.supply("albedo", Color{share(0), share(1), share(2)});
    }
    if (const double g = old.take_number("g", 0); g != 0 && !old.node.child(Kind::phase)) {
        old.node.properties.push_back({.value = old.make(Kind::phase, "hg", {{"g", g}}), .origin = old.node.origin});
    }
    old.drop({"strategy", "medium_sampling_weight", "sampling_density", "monochromatic"});
}

void upgrade_volume(OldObject& old) {
    if (old.is({"volcache"}) && old.node.child(Kind::volume)) old.become(old.node.child(Kind::volume));
    old.drop({"send_data"});
    // An old grid fills the box that its file states; today's fills the unit cube unless told.
    if (old.is({"gridvolume"})) old.supply("use_grid_bbox", true);
}

}  // namespace

void Upgrader::upgrade(Node& node) {
    for (Property& property : node.properties) {
        if (std::string name = modern_spelling(property.name); name != property.name) {
            property.old_name = std::exchange(property.name, std::move(name));
        }
    }
    OldObject old(node, *this);
    switch (node.kind) {
        case Kind::primitive:
            return upgrade_shape(old);
        case Kind::material:
            return upgrade_material(old);
        case Kind::camera:
            return upgrade_camera(old);
        case Kind::integrator:
            return upgrade_integrator(old);
        case Kind::light:
            return upgrade_light(old);
        case Kind::texture:
            return upgrade_texture(old);
        case Kind::sampler:
            return upgrade_sampler(old);
        case Kind::film:
            return upgrade_film(old);
        case Kind::medium:
            return upgrade_medium(old);
        case Kind::volume:
            return upgrade_volume(old);
        default:
            return;
    }
}

void Upgrader::report(const Origin& origin, const std::string& approximation) {
    if (m_reported.insert(approximation).second) m_warnings.push_back(located(origin, approximation));
}

}  // namespace lucida
