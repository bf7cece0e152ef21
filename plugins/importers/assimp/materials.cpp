#include "materials.h"

#include "fixtures.h"

#include <assimp/GltfMaterial.h>

namespace lucida {
namespace {

class Converter {
public:
    Converter(const aiMaterial& source, Textures& images, Model& target)
        : material(source), textures(images), model(target), is_gltf(has(AI_MATKEY_GLTF_ALPHAMODE)) {}

    Look convert(bool has_colors) {
        // A pure white stand-in would show no form.
        const bool is_stand_in =
            material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) && color(AI_MATKEY_COLOR_DIFFUSE, 1) == Color(1);
        const Color plain = is_stand_in ? 0.6F : color(AI_MATKEY_COLOR_DIFFUSE, 0.6F);
        // Only glTF is reliably meant to multiply; elsewhere the colour is a stand-in for the image.
        const Color tint = is_gltf ? plain : 1;
        base = has_colors ? model.make(Kind::texture, "mesh_attribute", {{"name", std::string("vertex_color")}})
                          : textures.get(material, {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR}, {.factor = tint})
                                .value_or(plain);
        const bool is_physical =
            has(AI_MATKEY_METALLIC_FACTOR) || material.GetTextureCount(aiTextureType_METALNESS) > 0;
        std::shared_ptr<Node> node = is_physical ? physical() : phong();
        const auto wrap = [&](std::string_view type, Model::Setting setting) {
            node = model.make(Kind::material, type, {std::move(setting), {"", node}});
        };
        if (const auto normals =
                textures.get(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT},
                             {Channel::normal})) {
            wrap("normalmap", {"normalmap", *normals});
        }
        if (!is_glass) node = model.make(Kind::material, "twosided", {{"", node}});
        if (const Value cover = opacity(); !is_one(cover)) wrap("mask", {"opacity", cover});
        const std::string name = material.GetName().C_Str();
        node->id = model.make(Kind::material, node->type, {}, name.empty() ? "material" : name)->id;
        return {node, emission(), tint};
    }

private:
    bool has(const char* key, unsigned type, unsigned index) const {
        const aiMaterialProperty* property = nullptr;
        return aiGetMaterialProperty(&material, key, type, index, &property) == AI_SUCCESS;
    }

    float number(const char* key, unsigned type, unsigned index, float fallback) const {
        float value = fallback;
        material.Get(key, type, index, value);
        return is_finite(value) ? value : fallback;
    }

    Color color(const char* key, unsigned type, unsigned index, float fallback, float most = 1) const {
        aiColor3D value(fallback);
        material.Get(key, type, index, value);
        return {clamp(value.r, 0.0F, most), clamp(value.g, 0.0F, most), clamp(value.b, 0.0F, most)};
    }

    static double share(float value) { return clamp(value, 0.0F, 1.0F); }
    static bool is_one(const Value& value) {
        return std::holds_alternative<double>(value) && std::get<double>(value) > 0.999;
    }

    double refractive_index() const {
        const float given = number(AI_MATKEY_REFRACTI, 1.5F);
        return given > 1.001F && given < 4 ? given : 1.5;
    }

    /// glTF packs roughness and metalness into one image, and multiplies by the number.
    Value amount(aiTextureType slot, Channel packed, float given) {
        if (!is_gltf) return textures.get(material, {slot}, {Channel::grey}).value_or(share(given));
        if (given <= 0) return 0.0;
        return textures.get(material, {slot, aiTextureType_UNKNOWN}, {packed, min(given, 1.0F)}).value_or(share(given));
    }

    std::shared_ptr<Node> physical() {
        const bool is_glossy = has(AI_MATKEY_GLOSSINESS_FACTOR);
        const Value roughness = is_glossy ? share(1 - number(AI_MATKEY_GLOSSINESS_FACTOR, 0))
                                          : amount(aiTextureType_DIFFUSE_ROUGHNESS, Channel::green,
                                                   number(AI_MATKEY_ROUGHNESS_FACTOR, 0.5F));
        const double transmission = share(number(AI_MATKEY_TRANSMISSION_FACTOR, 0));
        is_glass = transmission > 0;
        const bool is_thin = is_glass && number(AI_MATKEY_VOLUME_THICKNESS_FACTOR, 0) <= 0;
        auto node = model.make(Kind::material, is_thin ? "principledthin" : "principled",
                               {{"base_color", base}, {"roughness", roughness}, {"eta", refractive_index()}});
        if (is_glass) node->set("spec_trans", transmission);
        if (is_thin) return node;
        node->set(
            "metallic",
            is_glossy ? 0.0 : amount(aiTextureType_METALNESS, Channel::blue, number(AI_MATKEY_METALLIC_FACTOR, 0)));
        if (const double coat = share(number(AI_MATKEY_CLEARCOAT_FACTOR, 0)); coat > 0) {
            node->set("clearcoat", coat);
            node->set("clearcoat_gloss", share(1 - number(AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR, 0)));
        }
        return node;
    }

    /// `illum` is MTL's: 0 and 1 have no highlight, 3 and 5 mirror, and 4, 6, 7 and 9 are glass.
    std::shared_ptr<Node> phong() {
        const auto illum = static_cast<int>(clamp(number("$mat.illum", 0, 0, 2), 0.0F, 10.0F));
        const Color specular = color(AI_MATKEY_COLOR_SPECULAR, 0);
        const float exponent = max(number(AI_MATKEY_SHININESS, 0), 0.0F);
        // The microfacet width that matches a Phong exponent (Walter et al. 2007); roughness is its square root.
        const double roughness = sqrt(sqrt(2 / (exponent + 2)));
        const bool refracts = number(AI_MATKEY_REFRACTI, 1) > 1.001F;
        is_glass = refracts &&
                   (illum == 6 || illum == 7 || ((illum == 4 || illum == 9) && number(AI_MATKEY_OPACITY, 1) < 0.5F));
        if (is_glass) return model.make(Kind::material, "dielectric", {{"int_ior", refractive_index()}});
        if ((illum == 3 || illum == 5) && luminance(specular) > 0.5F &&
            luminance(color(AI_MATKEY_COLOR_DIFFUSE, 1)) < 0.1F) {
            return model.make(Kind::material, "principled",
                              {{"base_color", specular}, {"metallic", 1.0}, {"roughness", roughness}});
        }
        if (is_black(specular) || exponent <= 0 || illum == 0)
            return model.make(Kind::material, "diffuse", {{"reflectance", base}});
        return model.make(
            Kind::material, "principled",
            {{"base_color", base}, {"roughness", roughness}, {"specular", share(max(luminance(specular), 0.01F))}});
    }

    Value opacity() {
        const auto given = static_cast<float>(share(number(AI_MATKEY_OPACITY, 1)));
        if (!is_gltf) {
            if (is_glass) return 1.0;
            // Some exporters write 0 for "not transparent", and nobody saves a model to see nothing.
            return textures.get(material, {aiTextureType_OPACITY}, {Channel::grey}).value_or(given > 0 ? given : 1.0);
        }
        aiString mode;
        material.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
        if (mode == aiString("OPAQUE")) return 1.0;
        const float cutoff = mode == aiString("MASK") ? max(number(AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F), 1e-6F) : 0;
        const double plain = cutoff > 0 ? static_cast<double>(given >= cutoff) : given;
        return textures.get(material, {aiTextureType_DIFFUSE}, {Channel::alpha, given, cutoff}).value_or(plain);
    }

    std::optional<Value> emission() {
        const Color glow =
            color(AI_MATKEY_COLOR_EMISSIVE, 0, 1e12F) * max(number(AI_MATKEY_EMISSIVE_INTENSITY, 1), 0.0F);
        if (is_gltf && is_black(glow)) return std::nullopt;
        if (material.GetTextureCount(aiTextureType_EMISSIVE) + material.GetTextureCount(aiTextureType_EMISSION_COLOR) >
            0) {
            return textures.get(material, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
                                {.factor = is_gltf ? glow : 1});
        }
        return is_black(glow) ? std::nullopt : std::optional<Value>(glow);
    }

    const aiMaterial& material;
    Textures& textures;
    Model& model;
    bool is_gltf;
    bool is_glass = false;
    Value base;
};

}  // namespace

Look look_of(const aiMaterial& material, bool has_colors, Textures& textures, Model& model) {
    return Converter(material, textures, model).convert(has_colors);
}

}  // namespace lucida
