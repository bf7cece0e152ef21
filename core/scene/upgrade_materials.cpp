#include "scene/limits.h"
#include "scene/upgrade.h"
#include "scene/values.h"

#include <algorithm>
#include <cmath>

namespace lucida {
namespace {

Property renamed(std::optional<Property> property, std::string name, Value missing) {
    if (!property) return {std::move(name), std::move(missing)};
    if (property->old_name.empty()) property->old_name = property->name;
    property->name = std::move(name);
    return *property;
}

Property unnamed(NodePtr node) { return {.value = std::move(node)}; }

NodePtr blend(const OldObject& old, double weight, NodePtr first, NodePtr second) {
    return old.make(Kind::material, "blendbsdf",
                    {{"weight", weight}, unnamed(std::move(first)), unnamed(std::move(second))});
}

/// A diffuse lobe plus a glossy one, as a blend whose parts are brightened to make up for their shares.
void sum_of_lobes(OldObject& old, double alpha_u, double alpha_v) {
    const Color specular = old.take_color("specular_reflectance", 0.2F);
    Property diffuse = renamed(old.take("diffuse_reflectance"), "reflectance", Color(0.5F));
    old.drop({"ensure_energy_conservation", "variant"});
    const float share = std::clamp(max_component(specular), 0.0F, 1.0F);
    if (auto* color = std::get_if<Color>(&diffuse.value); color != nullptr && share < 1) {
        *color = *color / std::max(1 - share, max_component(*color));
    }
    const NodePtr matte = old.make(Kind::material, "diffuse", {diffuse});
    const std::vector<Property> unknown = old.node.properties;
    if (share == 0) {
        old.become(matte);
    } else {
        std::vector<Property> glossy{
            {"specular_reflectance", specular / max_component(specular)}, {"alpha_u", alpha_u}, {"alpha_v", alpha_v}};
        old.become(blend(old, share, matte, old.make(Kind::material, "roughconductor", std::move(glossy))));
    }
    old.node.properties.insert(old.node.properties.end(), unknown.begin(), unknown.end());
    old.approximate("is drawn as a blend of \"diffuse\" and \"roughconductor\"");
}

void upgrade_coating(OldObject& old) {
    const std::vector<Property> inside = old.take_children(Kind::material);
    if (inside.empty()) throw SceneError(old.node.origin, "a coating needs a <bsdf> inside it");
    const NodePtr base = std::get<NodePtr>(inside[0].value);
    const bool rough = old.is({"roughcoating"});
    old.drop({"thickness", "sigma_a"});
    if (base->type == "diffuse") {
        old.approximate("is drawn as plastic, without absorption");
        old.node.type = rough ? "roughplastic" : "plastic";
        old.supply("int_ior", 1.5046);
        old.supply("nonlinear", true);
        if (const Property* color = base->find("reflectance")) {
            old.node.properties.push_back(renamed(*color, "diffuse_reflectance", {}));
        }
        return;
    }
    old.approximate("is drawn as a faint mirror blended over the material inside it");
    std::vector<Property> coat;
    if (rough) coat.push_back(renamed(old.take("alpha"), "alpha", 0.1));
    constexpr double mean_reflectance_of_glass = 0.08;
    old.become(blend(old, mean_reflectance_of_glass, base,
                     old.make(Kind::material, rough ? "roughconductor" : "conductor", coat)));
}

void upgrade_mixture(OldObject& old) {
    std::string list = old.take_word("weights", "");
    std::ranges::replace(list, ';', ',');
    const std::vector<double> weights = read_numbers(list, old.node.origin);
    const std::vector<Property> parts = old.take_children(Kind::material);
    if (parts.empty() || parts.size() > limits::nesting || weights.size() != parts.size()) {
        throw SceneError(old.node.origin, "a mixture needs a few <bsdf>, and one number in \"weights\" for each");
    }
    NodePtr mixed = std::get<NodePtr>(parts[0].value);
    double total = weights[0];
    for (std::size_t i = 1; i < parts.size(); ++i) {
        total += weights[i];
        mixed = blend(old, total > 0 ? weights[i] / total : 0, mixed, std::get<NodePtr>(parts[i].value));
    }
    // What the weights leave over is absorbed.
    if (total < 0.9999)
        mixed = blend(old, total, old.make(Kind::material, "diffuse", {{"reflectance", Color(0)}}), mixed);
    old.become(mixed);
}

void upgrade_bump(OldObject& old) {
    old.node.type = "bumpmap";
    for (Property& map : old.take_children(Kind::texture)) {
        const Node& texture = *std::get<NodePtr>(map.value);
        const Property* scale = texture.find("scale");
        if (texture.type == "scale" && texture.child(Kind::texture) && scale != nullptr) {
            old.node.properties.push_back(*scale);
            map.value = texture.child(Kind::texture);
        }
        old.node.properties.push_back(std::move(map));
    }
}

void upgrade_placement(OldObject& old) {
    const std::size_t before = old.node.properties.size();
    const double both = old.take_number("uvscale", 1);
    const Vec3d scale{old.take_number("uscale", both), old.take_number("vscale", both), 1};
    const Vec3d offset{old.take_number("uoffset", 0), old.take_number("voffset", 0), 0};
    if (old.node.properties.size() != before) old.supply("to_uv", Matrix::translation(offset) * Matrix::scaling(scale));
    old.drop({"coordinates"});
}

void upgrade_bitmap(OldObject& old) {
    old.node.type = "bitmap";
    const double gamma = old.take_number("gamma", 0);
    if (gamma == 1) old.supply("raw", true);
    if (gamma > 0 && gamma != 1 && std::abs(gamma - 2.2) > 0.01) old.approximate("is read as sRGB, whatever its gamma");
    if (const Property* filter = old.node.find("filter_type")) {
        const auto* name = std::get_if<std::string>(&filter->value);
        if (name != nullptr && (*name == "ewa" || *name == "trilinear")) old.drop({"filter_type"});
    }
    old.rename("wrap_mode_u", "wrap_mode");
    const std::string across = old.take_word("wrap_mode_v", "");
    if (const Property* wrap = old.node.find("wrap_mode");
        wrap != nullptr && std::holds_alternative<std::string>(wrap->value)) {
        const std::string mode = std::get<std::string>(wrap->value);
        if (!across.empty() && across != mode) old.approximate("wraps along v as it does along u");
        if (mode == "zero" || mode == "one") {
            old.approximate("is clamped at its edges");
            old.node.set("wrap_mode", std::string("clamp"));
        }
    }
    if (const std::string channel = old.take_word("channel", "a"); channel != "a" && !channel.empty()) {
        old.approximate("uses all its channels");
    }
    old.drop({"max_anisotropy", "cache", "wrap_mode_u"});
}

}  // namespace

void upgrade_material(OldObject& old) {
    Node& node = old.node;
    if (old.is({"diffuse", "roughdiffuse", "lambertian"})) {
        if (old.is({"roughdiffuse"})) {
            old.approximate("is drawn as \"diffuse\"");
            old.drop({"alpha", "use_fast_approx"});
        }
        node.type = "diffuse";
        old.rename("diffuse_reflectance", "reflectance");
    } else if (old.is({"phong"})) {
        // The lobe is about the mirror direction, so half as wide in the half vector (after Walter et al. 2007).
        const double alpha = std::sqrt(2 / (4 * std::max(old.take_number("exponent", 30), 0.0) + 2));
        sum_of_lobes(old, alpha, alpha);
    } else if (old.is({"ward"})) {
        const double alpha = old.take_number("alpha", 0.1);
        const double alpha_u = old.take_number("alpha_u", alpha);
        sum_of_lobes(old, alpha_u, old.take_number("alpha_v", alpha));
    } else if (old.is({"coating", "roughcoating"})) {
        upgrade_coating(old);
    } else if (old.is({"mixturebsdf", "mixture"})) {
        upgrade_mixture(old);
    } else if (old.is({"bump", "bumpmap"})) {
        upgrade_bump(old);
    } else if (old.is({"difftrans"})) {
        old.approximate("is drawn as \"principledthin\"");
        node.type = "principledthin";
        old.rename("transmittance", "base_color");
        old.supply("diff_trans", 2.0);
    } else if (old.is({"conductor", "roughconductor"})) {
        if (node.find("eta") == nullptr && node.find("k") == nullptr) {
            old.supply("material", std::string("Cu"));
        } else {
            old.drop({"material"});
        }
        old.drop({"ext_eta"});
    }
    old.drop({"ensure_energy_conservation"});
    if (const Property* distribution = node.find("distribution")) {
        const auto* name = std::get_if<std::string>(&distribution->value);
        if (name != nullptr && (*name == "phong" || *name == "as")) {
            old.approximate("uses the Beckmann distribution");
            old.drop({"distribution"});
        }
    }
}

void upgrade_texture(OldObject& old) {
    upgrade_placement(old);
    if (old.is({"bitmap", "ldrtexture", "exrtexture"})) {
        upgrade_bitmap(old);
    } else if (old.is({"vertexcolors"})) {
        old.node.type = "mesh_attribute";
        old.supply("name", std::string("vertex_color"));
    } else if (old.is({"gridtexture"})) {
        old.approximate("is drawn as a checkerboard");
        old.node.type = "checkerboard";
        old.supply("color0", Color(0.2F));
        old.supply("color1", Color(0.4F));
        old.drop({"line_width"});
    }
}

}  // namespace lucida
