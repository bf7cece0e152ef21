#include "formats/formats.h"

#include <lucida/importer.h>

#include <fstream>

namespace lucida {

/// The `ply` shape reads the file as it is, so it is only measured and copied.
class PlyImporter final : public Importer {
public:
    void read(const std::filesystem::path& file, Model& model) const override {
        std::string bytes(std::filesystem::file_size(file), '\0');
        if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
            throw std::system_error(errno, std::generic_category(), "cannot read it");
        }
        Mesh mesh = read_ply(bytes);
        mesh.flat = true;
        finish(mesh);
        for (const Triangle& triangle : mesh.triangles) {
            for (const uint32_t index : triangle) model.bounds.add(mesh.vertices[index].position);
        }
        if (model.bounds.empty()) return;

        Value color = Color(0.6F);
        for (const MeshAttribute& attribute : mesh.attributes) {
            if (attribute.name != "vertex_color" && attribute.name != "face_color") continue;
            color = model.make(Kind::texture, "mesh_attribute", {{"name", attribute.name}});
        }
        const auto matte = model.make(Kind::material, "diffuse", {{"reflectance", color}});
        const std::string name = file.stem();
        model.objects.push_back(model.make(Kind::primitive, "ply",
                                           {{"filename", model.save(name, "ply", bytes)},
                                            {"face_normals", is_faceted(mesh)},
                                            {"", model.make(Kind::material, "twosided", {{"", matte}})}},
                                           name));
    }

private:
    /// A model of a few dozen faces and no normals is a box or a crystal, not a coarse scan.
    static bool is_faceted(const Mesh& mesh) {
        return mesh.triangles.size() < 100 && mesh.vertices[0].normal == Vec3{};
    }
};

}  // namespace lucida

LUCIDA_SERVICE(lucida::PlyImporter, "ply", "Reads PLY models, with their colours.")
