#include "cli/sandbox.h"

#include <lucida/plugin/registry.h>
#include <lucida/render/image.h>

#include <QTest>

using namespace lucida;
using namespace lucida::test;

class CliTest : public QObject {
    Q_OBJECT

    Registry registry;

private Q_SLOTS:
    void refuses_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* arguments, int status, const char* words) {
            QTest::newRow(arguments) << arguments << status << words;
        };
        row("", 2, "Usage");
        row("rendr stage.xml", 2, R"(did you mean "render")");
        row("render", 2, "SCENE");
        row("render stage.xml --fast", 2, "--fast");
        row("render stage.xml --spp 0", 2, R"(not "0")");
        row("render stage.xml --spp 1.5", 2, "whole number");
        row("render stage.xml --size 640", 2, "1280x720");
        row("render stage.xml --crop 1,2,3", 2, "X,Y,W,H");
        row("render stage.xml -D red", 2, "name=value");
        row("render stage.xml --noise nan", 2, "--noise");
        row("render stage.xml --shard 0/2", 2, "from 1 to N");
        row("render stage.xml --frames 1:2 -o a.exr", 2, "####");
        row("render stage.xml --aov dept", 2, R"(did you mean "depth")");
        row("render stage.xml --aov depth -o a.png", 2, ".exr");
        row("render stage.xml --checkpoint ./a.exr -o a.exr", 2, "different files");
        row("render missing.xml", 1, "missing.xml");
        row("render stage.xml -D red=bright", 1, "stage.xml:18:");
        row("render stage.xml -D rde=1", 1, "rde");
        row("render stage.xml --integrator paht", 1, R"(did you mean "path")");
        row("render stage.xml --camera side", 1, "side");
        row("render stage.xml --crop 40,0,20,20", 1, "49 x 33");
        row("render stage.xml --spp 16000000 -o a.xyz", 1, "unknown image format");
        row("render stage.xml --spp 16000000 -o nowhere/a.png", 1, "No such file");
        row("render stage.xml --spp 16000000 --checkpoint nowhere/a", 1, "No such file");
        row("check stage.xml -D red=bright", 1, "stage.xml:18:");
    }
    void refuses() {
        QFETCH(QString, arguments);
        QFETCH(int, status);
        QFETCH(QString, words);
        const Sandbox box;
        EXPECT_EXIT(box.run(arguments), status, words);
        QCOMPARE(box.files(), QStringList({"floor.obj", "stage.xml"}));
    }

    void is_quiet_when_piped_and_names_its_output() {
        const Sandbox box;
        const Outcome outcome = box.render("");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out + outcome.errors, "");
        QCOMPARE(box.files(), QStringList({"floor.obj", "stage.exr", "stage.xml"}));
    }

    /// A scene's folder may come from anywhere.
    void looks_for_no_library_in_the_current_folder() {
        const Outcome outcome = Sandbox().render("-o image.png", {"env", "LD_DEBUG=libs"});
        EXPECT_EXIT(outcome, 0, "trying file=/");
        QCOMPARE(outcome.errors.count("trying file="), outcome.errors.count("trying file=/"));
    }

    void keeps_a_texture_from_being_overwritten() {
        const Sandbox box;
        EXPECT_EXIT(box.render("-o sky.exr"), 0, "");
        const QByteArray sky = box.read("sky.exr");
        box.write("sky.xml", R"(<scene version="3.0.0"><emitter type="envmap">
            <string name="filename" value="sky.exr"/></emitter></scene>)");
        EXPECT_EXIT(box.run("render sky.xml"), 1, "one of the inputs");
        QCOMPARE(box.read("sky.exr"), sky);
    }

    void records_how_an_image_was_made() {
        const Sandbox box;
        for (const QString file : {"a.exr", "a.png", "a.jpg"}) {
            EXPECT_EXIT(box.render("--spp 3 --seed 7 --size 20x10 -D red=0.5 -o " + file), 0, "");
            auto fields = read_metadata(registry, box.path(file));
            QCOMPARE(fields["lucida:samples"], "3");
            QCOMPARE(fields["lucida:seed"], "7");
            QCOMPARE(fields["lucida:parameters"], R"({"red":"0.5"})");
            QVERIFY(box.run("--version").out.contains(fields.at("lucida:version").c_str()));
            QCOMPARE(read_bitmap(registry, box.path(file)).width, 20);
        }
    }

    void reports_in_json() {
        const Sandbox box;
        const Outcome outcome = box.render("--spp 5 --progress json --stats");
        QCOMPARE(outcome.events("start").value(0)["width"], 49);
        QCOMPARE(outcome.events("progress").value(outcome.events("progress").size() - 1)["fraction"], 1);
        QCOMPARE(outcome.events("end").value(0)["status"], "complete");
        QCOMPARE(outcome.events("statistics").value(0)["samples"], 49 * 33 * 5);
        QCOMPARE(outcome.events("statistics").value(0)["non_finite_samples"], 0);
        QCOMPARE(outcome.out.count('\n'), outcome.events("progress").size() + 3);
    }

    void exposure_changes_only_8_bit_images() {
        const Sandbox box;
        for (const QString options : {"-o a.tga", "-o b.tga --exposure -64", "-o a.pfm", "-o b.pfm --exposure -64"}) {
            EXPECT_EXIT(box.render(options), 0, "");
        }
        QVERIFY(box.same("a.pfm", "b.pfm"));
        QCOMPARE(box.read("b.tga").sliced(18), QByteArray(49 * 33 * 3, '\0'));
        QVERIFY(!box.same("a.tga", "b.tga"));
    }

    void upgrades_into_another_folder() {
        const Sandbox box;
        box.write("old.xml", R"(<scene version="0.6.0">
            <integrator type="path"><integer name="maxDepth" value="3"/></integrator>
            <emitter type="constant"/><shape type="obj"><string name="filename" value="floor.obj"/></shape></scene>)");
        std::filesystem::create_directory(box.path("new"));
        EXPECT_EXIT(box.run("upgrade old.xml -o new/new.xml"), 0, "");
        QVERIFY(box.read("new/new.xml").contains("max_depth"));
        QVERIFY(box.run("check new/new.xml").out.contains("triangles: 2"));
        EXPECT_EXIT(box.run("render old.xml --size 16x16 -o old.pfm"), 0, "");
        EXPECT_EXIT(box.run("render new/new.xml --size 16x16 -o new.pfm"), 0, "");
        QVERIFY(box.same("old.pfm", "new.pfm"));
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
