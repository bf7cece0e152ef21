/// The editor's plain classes: what each edit does to the author's text.
#include "editor/scratch.h"
#include "model/commands.h"
#include "model/completion.h"
#include "model/placement.h"
#include "model/pose.h"
#include "preview/thumbnails.h"
#include "preview/tolerant_builder.h"
#include "view/gizmo.h"
#include "view/navigator.h"

#include <QSignalSpy>
#include <QTest>

#include <random>

using namespace lucida;
using namespace lucida::editor;

namespace {

/// With a byte order mark, Windows line ends, tabs and a comment in Latin-1.
const std::string authored =
    QByteArray(
        "\xEF\xBB\xBF<scene version='3.0.0'>\n"
        "\t<!-- caf\xE9 -->\n"
        "\t<default name='size' value='0.5'/>\n"
        "\n"
        "\t<bsdf type='twosided' id='paint'>\n"
        "\t\t<bsdf type='diffuse' id='inner'><rgb name='reflectance' value='.8 .30,.2'/></bsdf>\n"
        "\t</bsdf>\n"
        "\t<shape type='sphere' id='ball'>\n"
        "\t\t<float name='radius' value='$size' />\n"
        "\t\t<point name='center' x='1'/>\n"
        "\t\t<ref id='inner'/>\n"
        "\t</shape>\n"
        "\t<shape type='cube' id='box'>\n"
        "\t\t<transform name='to_world'>\n"
        "\t\t\t<scale value='2.0'/> <!-- twice -->\n"
        "\t\t\t<translate x='3'/>\n"
        "\t\t</transform>\n"
        "\t\t<ref id='paint'/>\n"
        "\t</shape>\n"
        "\t<shape type='disk' id='bare'/>\n"
        "\t<shape type='from_the_future' id='odd'><float name='x' value='1'/></shape>\n"
        "</scene>")
        .replace("\n", "\r\n")
        .toStdString();

}  // namespace

class EditingTest : public QObject {
    Q_OBJECT

    Registry m_registry;
    Catalog m_catalog{m_registry};
    Session m_session;
    Commands m_commands{m_session, m_catalog, {}};

    NodePtr object(const char* id) { return m_session.index().find_id(id); }
    void select(const char* id) { m_session.select({object(id)->origin.element}); }
    void set(const char* id, const char* name, const Value& value) {
        m_session.edit("set", [&](SceneEdit& edit) { edit.set(*object(id), name, value); });
    }
    void move(const NodePtr& node, const Matrix& change) {
        m_session.edit("move", [&](SceneEdit& edit) { Placement(m_catalog, node).move(edit, change); });
    }
    void retype(const NodePtr& node, const std::string& type) {
        const Factory factory{m_catalog, m_session.index()};
        if (const NodePtr fresh = factory.try_make(node->kind, type, m_session)) {
            m_session.edit("type", [&](SceneEdit& edit) { factory.retype(edit, *node, *fresh); });
        }
    }
    void open(Storage& storage, const std::filesystem::path& file) {
        storage.open(file);
        QVERIFY(QSignalSpy(&m_session, &Session::opened).wait(100'000));
    }
    const std::string& text() const { return text_of(m_session); }

private Q_SLOTS:
    void init() { m_session.open(OpenScene(Document::from_text(authored))); }

    void one_value_changes_only_its_own_characters() {
        set("inner", "reflectance", Color(0.8F, 0.3F, 0.5F));
        std::string expected = replaced(authored, ".30,.2", ".30,0.5");
        QCOMPARE(text(), expected);
        set("ball", "radius", 2.0);
        expected = replaced(expected, "value='0.5'", "value='2'");
        QCOMPARE(text(), expected);
        move(object("ball"), Matrix::translation({1, 0, 0}));
        expected = replaced(expected, "x='1'", "x='2'");
        QCOMPARE(text(), expected);
        move(object("box"), Matrix::translation({1, 0, 0}));
        QCOMPARE(text(), replaced(expected, "<translate x='3'/>", "<translate x=\"4\"/>"));
    }

    void new_lines_follow_the_files_style() {
        set("bare", "flip_normals", true);
        QCOMPARE(text(), replaced(authored, "'bare'/>",
                                  "'bare'>\r\n\t\t<boolean name=\"flip_normals\" value=\"true\"/>\r\n\t</shape>"));
    }

    void transforms_come_out_as_asked() {
        for (const char* steps :
             {"", "<scale value='$s'/>", "<translate x='$s'/><rotate y='1' angle='10'/>",
              "<lookat origin='1 2 3' target='0' up='0 1 0'/>",
              "<matrix value='0 -2 0 1  1 0.5 0 2  0 0 -1 3  0 0 0 1'/>", "<scale x='2'/><translate value='1 2 3'/>"}) {
            m_session.open(OpenScene(Document::from_text(
                std::string(
                    "<scene><default name='s' value='2'/><shape type='cube' id='a'><transform name='to_world'>") +
                steps + "</transform></shape></scene>")));
            for (const Matrix& change :
                 {Matrix::translation({1, -2, 0.5}), Matrix::rotation({1, 2, 3}, 50), Matrix::scaling({1, 3, 1})}) {
                const Matrix wanted = change * Placement(m_catalog, object("a")).pose();
                move(object("a"), change);
                const Matrix got = Placement(m_catalog, object("a")).pose();
                QVERIFY2(same_axes(wanted, got) && length(wanted.affine().origin - got.affine().origin) < 1e-4F,
                         text().c_str());
                QCOMPARE(qt(text()).contains("$s"), QString(steps).contains("$s"));
            }
        }
    }

    void names_stay_text_and_references_follow() {
        const std::string name = "a \"$size\" <b> & 'c'";
        QVERIFY(m_session.edit("rename", [&](SceneEdit& edit) { edit.rename(*object("paint"), name); }));
        QCOMPARE(object("box")->child(Kind::material)->id, name);
        QVERIFY(m_session.edit("rename", [&](SceneEdit& edit) { edit.rename(*object(name.c_str()), "paint"); }));
        QVERIFY(!m_session.edit("rename", [&](SceneEdit& edit) { edit.rename(*object("paint"), "ball"); }));
        QCOMPARE(text(), authored);
    }

    void deleting_keeps_what_others_use() {
        select("paint");
        m_commands.remove();
        QVERIFY(!object("paint") && !object("box")->child(Kind::material));
        QCOMPARE(object("ball")->child(Kind::material), object("inner"));
    }

    void pasting_shares_equal_materials() {
        select("box");
        const std::string copied = m_commands.copy();
        m_commands.paste(copied);
        QCOMPARE(m_session.active()->id, "box_2");
        QCOMPARE(m_session.active()->child(Kind::material), object("paint"));
        set("inner", "reflectance", Color(1));
        m_commands.paste(copied);
        QCOMPARE(m_session.active()->child(Kind::material)->id, "paint_2");
    }

    void a_new_type_keeps_what_it_can_and_a_wrapper_wraps() {
        retype(object("inner"), "mask");
        QVERIFY(std::get<Color>(object("inner")->child(Kind::material)->find("reflectance")->value) ==
                Color(0.8F, 0.3F, 0.2F));
        retype(object("ball"), "cube");
        QCOMPARE(object("ball")->properties.size(), 1);
    }

    void every_plugin_and_library_material_can_be_added() {
        m_session.open(OpenScene(Document::from_text(resource_text("materials.xml"))));
        m_commands.add(Kind::primitive, "cube", {});
        m_commands.group();
        SceneBuilder builder(m_registry);
        const std::string before = text();
        for (const Kind kind : {Kind::primitive, Kind::light, Kind::camera, Kind::material, Kind::integrator}) {
            for (const std::string& type : m_registry.types(kind)) {
                m_commands.add(kind, type, {});
                TolerantBuilder tolerant(builder);
                tolerant.build(m_session.scene());
                for (const Problem& problem : tolerant.problems())
                    QTest::qFail(qPrintable(qt(type) + ": " + problem.cause), __FILE__, __LINE__);
                if (text() != before) m_session.history().undo();
            }
        }
    }

    void one_broken_object_leaves_the_rest() {
        SceneBuilder builder(m_registry);
        TolerantBuilder tolerant(builder);
        QCOMPARE(tolerant.build(m_session.scene())->source().objects.size(), 4);
        const NodePtr good = object("ball");
        set("ball", "raduis", 1.0);
        QCOMPARE(tolerant.build(m_session.scene())->source().objects[1], good);
        QCOMPARE(tolerant.problems().size(), 2);
    }

    void includes_and_old_files_are_saved_in_their_own_spelling() {
        const Scratch scratch;
        const std::string main = "<scene version='3.0.0'><include filename='parts/old.xml'/></scene>";
        const std::string old =
            "<scene version='0.6.0'>\n  <bsdf type='dielectric' id='glass'>\n    <float name='intIOR' value='1.5'/>\n  "
            "</bsdf>\n"
            "  <bsdf type='phong' id='shiny'/>\n</scene>";
        scratch.write("parts/old.xml", old);
        Storage storage(m_session);
        open(storage, scratch.write("main.xml", main));
        set("glass", "int_ior", 1.25);
        set("glass", "ext_ior", 1.0);
        storage.save();
        QCOMPARE(scratch.read("main.xml"), main);
        QCOMPARE(scratch.read("parts/old.xml"),
                 replaced(old, "1.5'/>", "1.25'/>\n    <float name=\"extIOR\" value=\"1\"/>"));
        const std::string drawn = to_xml(*object("shiny")->child(Kind::material));
        QVERIFY(m_session.edit("convert", [&](SceneEdit& edit) { edit.convert(*object("shiny")); }));
        QVERIFY(!needs_conversion(*object("shiny")));
        QCOMPARE(to_xml(*object("shiny")->child(Kind::material)), drawn);
    }

    void saving_elsewhere_keeps_assets_working() {
        const Scratch scratch;
        const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
        for (const char* name : {"a/m/one.obj", "a/m/two.obj"}) scratch.write(name, triangle);
        scratch.write("b/c/m/one.obj", "");
        Storage storage(m_session);
        open(storage, scratch.write("a/s.xml",
                                    "<scene><default name='n' value='two'/>"
                                    "<shape type='obj'><string name='filename' value='m\\one.obj'/></shape>"
                                    "<shape type='obj'><string name='filename' value='m/$n.obj'/></shape></scene>"));
        QVERIFY_THROWS_EXCEPTION(Refusal, storage.save_as(scratch.path("missing/s.xml")));
        storage.save_as(scratch.path("b/c/s.xml"));
        QVERIFY(!storage.modified());
        Document saved = Document::open(scratch.path("b/c/s.xml"));
        QCOMPARE(SceneBuilder(m_registry).build(resolve(saved))->statistics().triangles, 2);
    }

    void a_change_on_disk_reloads_or_asks() {
        const Scratch scratch;
        Storage storage(m_session);
        open(storage, scratch.write("s.xml", authored));
        storage.save();
        QCOMPARE(scratch.read("s.xml"), authored);
        scratch.write("s.xml", replaced(authored, "twice", "double"));
        QTRY_VERIFY_WITH_TIMEOUT(qt(text()).contains("double"), 100'000);
        set("ball", "radius", 3.0);
        const std::string mine = text();
        scratch.write("s.xml", authored);
        QVERIFY(QSignalSpy(&storage, &Storage::conflicted).wait(100'000));
        QCOMPARE(text(), mine);
    }

    void completion_reads_the_declarations() {
        const auto words = [&](const std::string& typed) {
            m_session.open(OpenScene(
                Document::from_text("<scene><shape type='sphere'><ref id='a'/>" + typed + "\n</shape></scene>")));
            return complete(m_session, m_catalog, 0, text().find('\n')).words;
        };
        QVERIFY(words("<fl").contains("float"));
        QVERIFY(words("<float name=\"").contains("radius"));
        QVERIFY(words("<bsdf id='x' type='di").contains("dielectric"));
        QCOMPARE(words("</"), QStringList{"shape>"});
    }

    void a_dragged_handle_stays_under_the_pointer() {
        Navigator navigator;
        for (const bool parallel : {false, true}) {
            navigator.set_parallel(parallel);
            const Gizmo gizmo{{navigator.lens(), {0, 0, 800, 600}}, Tool::move, {1, 0, 0}};
            const auto at = [&](Vec3 point) { return gizmo.projection.project(point).value_or(QPointF()); };
            GizmoDrag slide(gizmo, {Grip::Kind::axis, 1}, at({1, 0.5F, 0}));
            QVERIFY(length(slide.to(at({1, 2, 0}), false).affine().origin - Vec3{0, 1.5F, 0}) < 0.01F);
            GizmoDrag across(gizmo, {Grip::Kind::plane, 1}, at({1.5F, 0, 0.5F}));
            QVERIFY(same_matrix(across.to(at({2.52F, 0, -0.49F}), true), Matrix::translation({1, 0, -1})));
        }
    }

    void poses_read_as_they_were_typed() {
        std::mt19937 random(1);
        const auto angle = [&] { return static_cast<double>(random() % 24) * 15 - 180; };
        for (int round = 0; round < 200; ++round) {
            const Matrix matrix =
                Pose{{1, 2, 3}, {angle(), angle(), angle()}, {round % 2 == 0 ? 2 : -0.5, 1, 3}}.matrix();
            QVERIFY(same_matrix(matrix, Pose::of(matrix).matrix()));
        }
        QVERIFY(Pose::of(Matrix::rotation({0, 1, 0}, 120)).degrees == (Vec3d{0, 120, 0}));
    }
};

QTEST_GUILESS_MAIN(EditingTest)
#include "editing_test.moc"
