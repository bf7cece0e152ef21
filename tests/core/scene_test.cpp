#include "stage.h"

#include <QTest>

namespace lucida::test {

class SceneTest : public QObject {
    Q_OBJECT

    Stage stage;

    std::string refusal(const std::string& objects, const RenderOptions& options = {}) {
        try {
            const Render render(stage.build(objects), options);
        } catch (const SceneError& error) {
            return error.what();
        }
        return "accepted";
    }

private slots:
    void names_the_line_and_the_cause_data() {
        QTest::addColumn<QString>("objects");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* objects, const char* cause) { QTest::newRow(cause) << objects << cause; };
        row("\n<shape type='shpere'/>", "did you mean \"sphere\"");
        row("<shape type='sphere'>\n<float name='raduis' value='1'/></shape>",
            "no parameter \"raduis\"; did you mean \"radius\"");
        row("<shape type='sphere'>\n<float name='radius' value='-1e0'/></shape>", "at least 0, not \"-1e0\"");
        row("<shape type='sphere'>\n<string name='radius' value='big'/></shape>", "must be a <float>");
        row("<shape type='sphere'>\n<float name='radius' value='1e60'/></shape>", "1e60");
        row("<shape type='sphere'><bsdf type='diffuse'/>\n<bsdf type='conductor'/></shape>",
            "no place for another <bsdf>");
        row("<shape type='sphere'>\n<emitter type='point'/></shape>", "cannot stand inside a shape");
        row("<shape type='plane'>\n<emitter type='area'/></shape>", "no area to sample");
        row("<shape type='sphere'>\n<transform name='to_world'><scale z='0'/></transform></shape>", "flattens");
        row("\n<emitter type='area'/>", "must stand inside a shape");
        row("<emitter type='constant'/>\n<emitter type='constant'/>", "only one environment");
        row("\n<bsdf type='twosided'/>", "needs a nested <bsdf>");
        row("<bsdf type='roughconductor'>\n<string name='distribution' value='gxx'/></bsdf>", "did you mean \"ggx\"");
        row("<bsdf type='diffuse'>\n<texture type='checkerboard' name='reflectanse'/></bsdf>",
            "did you mean \"reflectance\"");
        row("<shape type='obj'>\n<string name='filename' value='gone.obj'/></shape>", "gone.obj");
        row("<sensor type='perspective'><film type='hdrfilm'>\n<integer name='width' value='70000'/></film></sensor>",
            "limit of 65536");
    }
    void names_the_line_and_the_cause() {
        QFETCH(const QString, objects);
        QFETCH(const QString, cause);
        const QString message = QString::fromStdString(refusal(objects.toStdString()));
        QVERIFY2(message.contains("scene.xml:2: ") && message.contains(cause), qPrintable(message));
    }

    void refuses_instances_that_multiply_past_the_limit() {
        std::string groups = "<shape type='shapegroup' id='g0'><shape type='sphere'/></shape>";
        for (int level = 1; level <= 9; ++level) {
            groups += text("<shape type='shapegroup' id='g", level, "'>");
            for (int i = 0; i < 10; ++i) groups += text("<shape type='instance'><ref id='g", level - 1, "'/></shape>");
            groups += "</shape>";
        }
        QCOMPARE(stage.build(groups + "<shape type='instance'><ref id='g3'/></shape>")->statistics().instances, 1000U);
        QVERIFY(refusal(groups + "<shape type='instance'><ref id='g9'/></shape>").find("20,000,000 instances") !=
                std::string::npos);
    }

    void another_integrator_keeps_the_parameters_that_it_declares() {
        const auto scene = stage.build(
            camera({0, 0, 5}, {}, 5, 4) + "<integrator type='unheard_of'><integer name='max_depth' value='1'/>" +
            "<float name='secret' value='1'/></integrator><emitter type='constant'/><shape type='sphere'/>");
        QCOMPARE(mean_of(Stage::render(scene, {.samples = 4, .integrator = "path"})), 0.0F);
        QVERIFY(mean_of(Stage::render(scene, {.samples = 4, .integrator = "whitted"})) > 0.4F);
    }

    void a_scene_without_a_camera_is_framed() {
        const Render render(stage.build("<shape type='sphere'><point name='center' value='900 -40 7'/></shape>"));
        QCOMPARE(render.samples(), 64);
        QVERIFY(render.pick({384, 288}).has_value());
        QVERIFY(!render.pick({384, 1}).has_value());
    }

    void an_edit_rebuilds_only_what_it_touched() {
        const std::string rest = camera({0, 0, 9}, {}, 50, 24) + "<emitter type='constant'/>" + stage.shape(globe(30));
        const std::string mesh = stage.shape(globe(8), "$extra");
        const auto scene = [&](float x, float grey) {
            const std::string extra =
                text("<transform name='to_world'><translate x='", x,
                     "'/></transform><bsdf type='diffuse'><rgb name='reflectance' value='", grey, "'/></bsdf>");
            return rest + std::string(mesh).replace(mesh.find("$extra"), 6, extra) +
                   text("<shape type='sphere'><transform name='to_world'><translate y='", x, "'/></transform></shape>");
        };
        const auto first = stage.build(scene(2, 0.5F));
        const auto painted = stage.build(scene(2, 0.1F), Rebuild::edited);
        QCOMPARE(painted->statistics().trees_built, 0U);
        QCOMPARE(painted->statistics().objects_made, 2U);  // The material, and the shape that names it.
        QVERIFY(!painted->has_loose_shapes());

        const auto moved = stage.build(scene(-2, 0.1F), Rebuild::edited);
        const auto dragged = stage.build(scene(-2.5F, 0.1F), Rebuild::edited);
        QVERIFY(dragged->has_loose_shapes());
        QCOMPARE(dragged->statistics().trees_built, 0U);
        VERIFY_NEAR(dragged->bounds(3).center().x, -2.5F, 1e-4F);

        const auto whole = stage.build(scene(-2.5F, 0.1F));
        QVERIFY(!whole->has_loose_shapes());
        VERIFY_NEAR(largest_difference(Stage::render(dragged, {.samples = 64}), Stage::render(whole, {.samples = 64})),
                    0, 0.02F);
        const auto object_at = [](const std::shared_ptr<const Scene>& of, Vec2 pixel) {
            return Render(of).pick(pixel).value_or(Pick{}).object;
        };
        QCOMPARE(object_at(dragged, {5, 12}), 3);
        QCOMPARE(object_at(dragged, {18, 12}), -1);
        QCOMPARE(object_at(first, {18, 12}), 3);
    }

    void a_changed_file_counts_as_an_edit() {
        const std::string shape = "<shape type='obj'><string name='filename' value='changing.obj'/></shape>";
        std::ofstream(stage.path("changing.obj")) << "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
        const auto before = stage.build(shape);
        std::ofstream(stage.path("changing.obj")) << "v 0 0 0\nv 25 0 0\nv 0 1 0\nf 1 2 3\n";
        QCOMPARE(stage.build(shape, Rebuild::edited)->bounds().high.x, 25.0F);
        QCOMPARE(before->assets(), std::vector{stage.path("changing.obj")});
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::SceneTest)
#include "scene_test.moc"
