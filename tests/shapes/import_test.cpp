#include <lucida/render/image.h>
#include <lucida/scene/import.h>
#include <lucida/scene/resolve.h>
#include <lucida/scene/scene.h>
#include <lucida/scene/write_xml.h>

#include <QTest>

#include <fstream>

using namespace lucida;
namespace fs = std::filesystem;

namespace {

template <class T>
T get(const NodePtr& node, std::string_view name) {
    const Property* property = node->find(name);
    if (property == nullptr) throw std::runtime_error("no " + std::string(name) + " in " + node->type);
    return std::get<T>(property->value);
}

std::vector<NodePtr> all(const ResolvedScene& scene, std::string_view type) {
    std::vector<NodePtr> found = scene.objects;
    std::erase_if(found, [&](const NodePtr& node) { return node->type != type; });
    return found;
}

bool near(Vec3 a, Vec3 b) { return length(a - b) < 1e-4F; }

}  // namespace

class ImportTest : public QObject {
    Q_OBJECT

    Registry registry;
    TemporaryFolder folder;

    fs::path write(const char* name, std::string_view text) {
        std::ofstream(folder.path() / name, std::ios::binary) << text;
        return folder.path() / name;
    }

    /// By way of XML, as a user gets it.
    ResolvedScene imported(const fs::path& model) {
        const ResolvedScene direct = import_model(registry, model, folder.path() / "scene.xml");
        Document document = Document::open(write("scene.xml", to_xml(direct)));
        ResolvedScene scene = resolve(document);
        scene.warnings = direct.warnings;
        return scene;
    }

    Bounds bounds_of(const ResolvedScene& scene) { return SceneBuilder(registry).build(scene)->bounds(); }
    Bitmap image_of(const NodePtr& texture) {
        return read_bitmap(registry, folder.path() / get<std::string>(texture, "filename"));
    }

private slots:
    /// The model has one triangle and one lamp, each used by two nodes, and a camera.
    void initTestCase() {
        fs::copy(LUCIDA_SOURCE_DIR "/tests/shapes/model.gltf", folder.path());
        write_image(registry, folder.path() / "two tone.png", {2, 1, {"R", "G", "B"}, {1, 1, 0, 0, 0, 0}});
    }

    void gltf_keeps_instances_cameras_and_lights() {
        const ResolvedScene scene = imported(folder.path() / "model.gltf");
        QCOMPARE(all(scene, "instance").size(), 2U);
        QVERIFY(near(bounds_of(scene).high, {3, 1, 0}));

        const NodePtr camera = all(scene, "perspective").at(0);
        const Affine view = get<Matrix>(camera, "to_world").affine();
        QVERIFY(near(view.origin, {1, 2, 3}) && near(view.z, {0, 0, -1}) && near(view.y, {0, 1, 0}));
        QVERIFY(std::abs(get<double>(camera, "fov") - 126.87) < 0.01);

        QVERIFY(all(scene, "constant").empty());
        const NodePtr lamp = all(scene, "spot").at(0);
        QVERIFY(near(get<Matrix>(lamp, "to_world").affine().point({0, 0, 1}), {2, 0, 4}));
        QVERIFY(std::abs(get<double>(lamp, "cutoff_angle") - 28.648) < 0.01);
        QVERIFY(get<Color>(all(scene, "spot").at(1), "intensity") == Color(40));
    }

    void gltf_materials_are_unpacked() {
        const NodePtr shape = all(imported(folder.path() / "model.gltf"), "shapegroup").at(0)->child(Kind::primitive);
        QVERIFY(get<Color>(shape->child(Kind::light), "radiance") == Color(4, 2, 0));
        const NodePtr material = shape->child(Kind::material)->child(Kind::material);
        QCOMPARE(get<double>(material, "metallic"), 0.0);
        QCOMPARE(image_of(get<NodePtr>(material, "roughness")).bytes, (std::vector<uint32_t>{0xffffffff, 0xff000000}));
        const auto base = get<NodePtr>(material, "base_color");
        QVERIFY(image_of(base).bytes[0] == 0xff00ffbc || image_of(base).bytes[0] == 0xff00ffbb);
        // Scaled to (2, 3), turned a quarter counter-clockwise as seen with v down, then moved.
        QVERIFY(near(get<Matrix>(base, "to_uv").affine().point({1, 1, 0}), {3.1F, -1.8F, 0}));
    }

    void obj_finds_its_images_and_gets_a_stage() {
        write("box.mtl", "newmtl found\nmap_Kd C:\\art\\Two Tone.PNG\nnewmtl lost\nKd 1 0 0\nmap_Kd box.mtl\n");
        const ResolvedScene scene = imported(write("box.OBJ",
                                                   "mtllib box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                                   "usemtl found\nf 1/1 2/1 3/1\nusemtl lost\nf 3 2 1\n"));
        const auto matte = [&](int i) { return all(scene, "ply").at(i)->child(Kind::material)->child(Kind::material); };
        QCOMPARE(image_of(get<NodePtr>(matte(0), "reflectance")).width, 2);
        QVERIFY(get<Color>(matte(1), "reflectance") == Color(1, 0, 0));
        QCOMPARE(scene.warnings.size(), 1U);
        for (const auto& asset : fs::directory_iterator(folder.path() / "scene_assets"))
            QVERIFY(asset.path().extension() != ".mtl");
        QCOMPARE(all(scene, "perspective").size() + all(scene, "constant").size(), 2U);
    }

    void missing_normals_are_smooth_up_to_creases() {
        // A floor, a ramp of 45 degrees, and a drop. Red follows x.
        const ResolvedScene scene =
            imported(write("ramp.obj",
                           "\xEF\xBB\xBFv 0 0 0 0 0 0\nv 0 0 1 0 0 0\nv 1 0 0 .5 0 0\nv 1 0 1 .5 0 0\n"
                           "v 2 1 0 1 0 0\nv 2 1 1 1 0 0\nv 2 -1 0 1 0 0\nv 2 -1 1 1 0 0\n"
                           "f 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\n"));
        std::ifstream file(folder.path() / get<std::string>(all(scene, "ply").at(0), "filename"), std::ios::binary);
        std::string header;
        for (std::string line; std::getline(file, line) && line != "end_header";) header += line + '\n';
        QVERIFY2(header.find("element vertex 10\n") != std::string::npos, header.c_str());
        std::array<std::array<Vec3, 3>, 10> vertices;
        file.read(reinterpret_cast<char*>(&vertices), sizeof vertices);
        for (const auto& [position, normal, color] : vertices) {
            QCOMPARE(color.x, vertices.back()[2].x * position.x / 2);
            if (position.x == 0) QVERIFY(near(normal, {0, 1, 0}));
            if (position.x == 1) QVERIFY(normal.x < -0.2F && normal.x > -0.6F);
            if (position.x == 2) QVERIFY(near(normal, {1, 0, 0}) || near(normal, normalize({-1, 1, 0})));
        }
    }

    void stl_stands_upright_and_ply_keeps_its_colours() {
        const fs::path stl = write("part.stl",
                                   "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
                                   "5\nendloop\nendfacet\nendsolid\n");
        QVERIFY(near(bounds_of(imported(stl)).high, {1, 5, 0}));
        const ResolvedScene scan = imported(LUCIDA_SOURCE_DIR "/tests/fuzz/seeds/ply/attributes.ply");
        QVERIFY(to_xml(scan).find("vertex_color") != std::string::npos);
        QVERIFY(near(bounds_of(scan).low, {-1, -1, 0}));
    }

    void bad_models_are_refused_by_name() {
        for (const fs::path& model : {write("cut.glb", "glTF"), write("points.obj", "v 0 0 0\nv 1 1 1\nv 1 0 1\n"),
                                      write("a.txt", "a"), folder.path() / "gone.fbx"}) {
            try {
                import_model(registry, model, folder.path() / "bad.xml");
                QFAIL(model.c_str());
            } catch (const SceneError& error) {
                QVERIFY(std::string_view(error.what()).starts_with(model.string() + ": "));
            }
        }
        QVERIFY(!fs::exists(folder.path() / "bad_assets"));
    }
};

QTEST_APPLESS_MAIN(ImportTest)
#include "import_test.moc"
