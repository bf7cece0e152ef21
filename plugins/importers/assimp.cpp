#include "assimp/creases.h"
#include "assimp/fixtures.h"
#include "assimp/materials.h"
#include "assimp/obj_files.h"

#include <lucida/image_format.h>
#include <lucida/math/warp.h>

#include <assimp/postprocess.h>
#include <assimp/Importer.hpp>

namespace lucida {
namespace {

Matrix converted(const aiMatrix4x4& m) {
    return {{{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}}};
}

/// STL comes from CAD and printing, where z is up. FBX says which axis is.
Matrix upright(const aiScene& scene, const std::string& extension) {
    std::int32_t axis = extension == "stl" ? 2 : 1;
    if (scene.mMetaData != nullptr) scene.mMetaData->Get("UpAxis", axis);
    return axis == 2 ? Matrix{{{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}}} : Matrix{};
}

struct Placement {
    const aiNode* node = nullptr;
    Matrix pose{};
};

class SceneConverter {
public:
    SceneConverter(const aiScene& source, const std::filesystem::path& file, Model& target)
        : scene(source),
          model(target),
          extension(extension_of(file)),
          textures(source, std::filesystem::absolute(file).parent_path(), target),
          placements(source.mNumMeshes) {
        const Fixtures fixtures = extension.starts_with("gl") ? mend_gltf(file, scene) : fixtures_by_name(scene);
        place(*scene.mRootNode, upright(scene, extension));
        for (unsigned i = 0; i < scene.mNumMeshes; ++i) {
            if (!placements[i].empty()) add_mesh(*scene.mMeshes[i], placements[i]);
        }
        if (model.bounds.empty()) return;
        // A lamp in a room lights it; a glowing button does not.
        model.is_lit = glow > length_squared(model.bounds.size()) / 20;
        add_fixtures(fixtures, poses, patches, model);
    }

private:
    void place(const aiNode& node, const Matrix& parent) {
        const Matrix pose = poses[&node] = parent * converted(node.mTransformation);
        nodes_by_name.try_emplace(node.mName.C_Str(), &node);
        // A scale of zero is how programs hide a part.
        if (pose.finite() && pose.determinant() != 0) {
            for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
                placements.at(mesh).push_back({&node, pose});
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) place(*child, pose);
    }

    /// FBX programs keep masks and baked shade in vertex colours, and don't show them by default.
    bool shows_colors(const aiMesh& mesh, const aiMaterial& material) const {
        return mesh.HasVertexColors(0) && extension != "fbx" && material.GetTextureCount(aiTextureType_DIFFUSE) == 0;
    }

    static Mesh geometry(const aiMesh& source, const aiMaterial& material) {
        int uv_set = 0;
        material.Get(AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), uv_set);
        const aiVector3D* uvs = source.mTextureCoords[source.HasTextureCoords(uv_set) ? uv_set : 0];
        Mesh mesh{.vertices = std::vector<Vertex>(source.mNumVertices), .has_uvs = uvs != nullptr};
        for (unsigned i = 0; i < source.mNumVertices; ++i) {
            mesh.vertices[i].position = lucida::converted(source.mVertices[i]);
            if (source.HasNormals()) mesh.vertices[i].normal = lucida::converted(source.mNormals[i]);
            if (uvs != nullptr) mesh.vertices[i].uv = {uvs[i].x, 1 - uvs[i].y};
        }
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            if (face.mNumIndices == 3) mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
        }
        return mesh;
    }

    /// Moves the vertices to where the skeleton holds them, in the space of the mesh's node.
    void pose_skin(Mesh& mesh, const aiMesh& source, const Matrix& pose) const {
        std::vector<Vertex> sums(mesh.vertices.size());
        std::vector<float> weights(mesh.vertices.size());
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const auto joint = nodes_by_name.find(bone->mName.C_Str());
            if (joint == nodes_by_name.end()) continue;
            const Affine map = (pose.inverse() * poses.at(joint->second) * converted(bone->mOffsetMatrix)).affine();
            for (const aiVertexWeight& pull : std::span(bone->mWeights, bone->mNumWeights)) {
                const Vertex& vertex = mesh.vertices.at(pull.mVertexId);
                sums[pull.mVertexId].position += map.point(vertex.position) * pull.mWeight;
                sums[pull.mVertexId].normal += map.normal(vertex.normal) * pull.mWeight;
                weights[pull.mVertexId] += pull.mWeight;
            }
        }
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if (weights[i] > 0) mesh.vertices[i] = {sums[i].position / weights[i], sums[i].normal, mesh.vertices[i].uv};
        }
    }

    void add_mesh(const aiMesh& source, const std::vector<Placement>& places) {
        const aiMaterial& material = *scene.mMaterials[source.mMaterialIndex];
        Mesh mesh = geometry(source, material);
        if (mesh.triangles.size() < source.mNumFaces) model.warnings.insert("its points and lines are left out");
        if (source.HasBones()) pose_skin(mesh, source, places[0].pose);
        mesh.flat = !source.HasNormals();
        finish(mesh);
        if (mesh.triangles.empty()) return;

        const bool has_colors = shows_colors(source, material);
        Look& look = looks[{source.mMaterialIndex, has_colors}];
        if (!look.material) look = look_of(material, has_colors, textures, model);
        if (has_colors) {
            std::vector<Color>& colors = mesh.attributes.emplace_back().values;
            for (const aiColor4D& c : std::span(source.mColors[0], source.mNumVertices)) {
                colors.push_back(Color(c.r, c.g, c.b) * look.tint);
            }
        }
        constexpr float crease_degrees = 50;
        if (mesh.flat) smooth_up_to_creases(mesh, crease_degrees);
        measure(mesh, look, places);

        const char* name = (places.size() == 1 ? places[0].node->mName : source.mName).C_Str();
        const auto shape =
            model.make(Kind::primitive, "ply", {{"filename", model.save(name, mesh)}, {"", look.material}},
                       places.size() == 1 ? name : "");
        if (look.emission)
            shape->properties.push_back({.value = model.make(Kind::light, "area", {{"radiance", *look.emission}})});
        if (places.size() == 1) {
            if (places[0].pose != Matrix{}) shape->set("to_world", places[0].pose);
            model.objects.push_back(shape);
            return;
        }
        const auto group = model.make(Kind::primitive, "shapegroup", {{"", shape}}, std::string(name) + "_group");
        model.objects.push_back(group);
        for (const auto& [node, pose] : places) {
            model.objects.push_back(
                model.make(Kind::primitive, "instance", {{"to_world", pose}, {"", group}}, node->mName.C_Str()));
        }
    }

    void measure(const Mesh& mesh, const Look& look, const std::vector<Placement>& places) {
        Bounds box;
        for (const Triangle& triangle : mesh.triangles) {
            for (const uint32_t index : triangle) box.add(mesh.vertices[index].position);
        }
        for (const Placement& placement : places) model.bounds.add(placement.pose.affine().bounds(box));

        constexpr uint32_t samples = 128;
        const float share = static_cast<float>(mesh.triangles.size() * places.size()) / samples;
        const Color* radiance = look.emission ? std::get_if<Color>(&*look.emission) : nullptr;
        for (uint32_t i = 0; i < samples; ++i) {
            const Affine map = places[hash(i) % places.size()].pose.affine();
            const Triangle& triangle = mesh.triangles[i * mesh.triangles.size() / samples];
            const auto at = [&](int corner) { return map.point(mesh.vertices[triangle[corner]].position); };
            const Vec2 w = uniform_triangle({unit_float(hash(i, 1)), unit_float(hash(i, 2))});
            const float area = length(cross(at(1) - at(0), at(2) - at(0))) / 2 * share;
            patches.push_back({at(0) + (at(1) - at(0)) * w.x + (at(2) - at(0)) * w.y, area});
            // Up to a radiance of 1, exporters mean a colour that shows in the dark rather than a lamp.
            if (radiance != nullptr && max_component(*radiance) > 1) glow += luminance(*radiance) * area;
        }
    }

    const aiScene& scene;
    Model& model;
    std::string extension;
    Textures textures;
    Poses poses;
    std::map<std::string, const aiNode*> nodes_by_name;
    std::vector<std::vector<Placement>> placements;  ///< For each mesh.
    std::map<std::pair<unsigned, bool>, Look> looks;
    std::vector<Patch> patches;
    float glow = 0;  ///< Radiance times area.
};

}  // namespace

class AssimpImporter final : public Importer {
public:
    void read(const std::filesystem::path& file, Model& model) const override {
        Assimp::Importer reader;
        // The reader takes it over.
        if (extension_of(file) == "obj") reader.SetIOHandler(new ObjFiles(file));
        reader.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
        // STL has no indices to go wrong, and the check would refuse a file for one empty solid.
        const unsigned check = extension_of(file) == "stl" ? 0 : unsigned{aiProcess_ValidateDataStructure};
        const aiScene* scene = reader.ReadFile(file, check | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
        if (scene == nullptr || scene->mRootNode == nullptr) {
            throw std::runtime_error(std::string("cannot read it: ") + reader.GetErrorString());
        }
        const SceneConverter converter(*scene, file, model);
    }
};

}  // namespace lucida

LUCIDA_SERVICE(lucida::AssimpImporter, "assimp", "Reads glTF, GLB, OBJ, FBX and STL models through Assimp.")
