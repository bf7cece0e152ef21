#include <lucida/texture.h>

namespace lucida {

struct MeshAttributeTexture {
    std::string_view name = "vertex_color";
    float scale = 1;

    static void describe(Description<MeshAttributeTexture>& about) {
        about.summary("Values that a mesh holds at its vertices or faces, such as colours.");
        about.value(&MeshAttributeTexture::name, "name", "The attribute; it begins with vertex_ or face_");
        about.value(&MeshAttributeTexture::scale, "scale", "Multiplies the values");
    }

    void prepare(Setup& setup) const {
        if (!name.starts_with("vertex_") && !name.starts_with("face_")) {
            setup.fail("name", R"(an attribute's name begins with "vertex_" or "face_", as in "vertex_color")");
        }
    }

    std::string_view attribute() const { return name; }
    Color average() const { return scale / 2; }
    LUCIDA_KERNEL Color evaluate(const TexturePoint& at) const { return at.attribute * scale; }
};

}  // namespace lucida

LUCIDA_TEXTURE(lucida::MeshAttributeTexture, "mesh_attribute")
