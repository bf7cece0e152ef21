#include <lucida/render/image.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTest>

#include "reference.h"
#include "support.h"

using namespace lucida;

/// Lucida as a user meets it: installed, and then moved.
class PackageTest : public QObject {
    Q_OBJECT

    Scratch scratch;
    const fs::path prefix = scratch.path / "moved here";
    const fs::path work = scratch.path / "work";

    Finished lucida(const QStringList& arguments) const { return run(work, prefix / "bin/lucida", arguments); }

    Finished build(const QString& folder, const QStringList& options = {}) const {
        const Finished configured =
            run(work, LUCIDA_CMAKE, QStringList{"-S", folder, "-B", folder + "/build"} + options);
        return configured.status != 0 ? configured : run(work, LUCIDA_CMAKE, {"--build", folder + "/build"});
    }

    std::vector<Rgba> pixels(const QString& image) const {
        Registry registry;
        return read_bitmap(registry, work / image.toStdString()).floats;
    }

    static float mean_gap(const std::vector<Rgba>& a, const std::vector<Rgba>& b) {
        float sum = 0;
        for (std::size_t i = 0; i < a.size(); ++i) {
            const Color gap = a[i].color - b.at(i).color;
            sum += lucida::abs(gap.r) + lucida::abs(gap.g) + lucida::abs(gap.b);
        }
        return sum / static_cast<float>(3 * a.size());
    }

private slots:
    void initTestCase() {
        hide_users_plugins();
        qputenv("CXX", LUCIDA_CXX);
        fs::create_directory(work);
        VERIFY_SUCCEEDS(run(work, LUCIDA_CMAKE, {"--install", qt(build_dir), "--prefix", qt(scratch.path / "first")}));
        fs::rename(scratch.path / "first", prefix);
    }

    void uses_only_its_own_files() {
        const QJsonArray plugins = QJsonDocument::fromJson(lucida({"plugins", "--json"}).output).array();
        QCOMPARE(plugins.size(), std::ssize(Registry().all()));
        for (const QJsonValue plugin : plugins) VERIFY_MENTIONS(plugin["library"].toString(), qt(prefix));

        for (const char* file : {"share/man/man1/lucida.1", "share/bash-completion/completions/lucida",
                                 "share/lucida/scenes/cornell-box.xml"}) {
            QVERIFY2(fs::exists(prefix / file), file);
        }
        const QRegularExpression outside_header("#include *(\"|<(?!lucida/)[^>]*[/.Q])");
        for (const fs::directory_entry& file : fs::recursive_directory_iterator(prefix)) {
            if (file.path().extension() == ".h")
                QVERIFY2(!qt(contents(file)).contains(outside_header), file.path().c_str());
            if (file.path().extension() == ".cmake")
                QVERIFY2(!qt(contents(file)).contains(qt(source_dir)), file.path().c_str());
        }
    }

    void scaffolds_builds_tests_and_renders_data() {
        QTest::addColumn<QString>("tag");
        QTest::addColumn<QString>("built_in");
        QTest::newRow("primitive") << "shape" << "sphere";
        QTest::newRow("material") << "bsdf" << "diffuse";
        QTest::newRow("camera") << "sensor" << "perspective";
        QTest::newRow("integrator") << "integrator" << "path";
        QTest::newRow("light") << "emitter" << "point";
        QTest::newRow("texture") << "texture" << "checkerboard";
    }

    void scaffolds_builds_tests_and_renders() {
        QFETCH(QString, tag);
        QFETCH(QString, built_in);
        const QString kind = QTest::currentDataTag();
        const QString name = "my_" + kind;
        VERIFY_SUCCEEDS(lucida({"plugin", "new", kind, name}));
        VERIFY_SUCCEEDS(build(name));
        const Finished tested = lucida({"plugin", "test", name + "/build/" + tag + '_' + name + ".so"});
        VERIFY_SUCCEEDS(tested);
        VERIFY_MENTIONS(tested.output, "ns a sample");

        const QStringList render{"render", name + "/scene.xml", "--size", "24x18", "--spp", "256", "-o"};
        VERIFY_MENTIONS(lucida(render + QStringList{"none.pfm"}).errors, "unknown " + tag + " type");
        VERIFY_SUCCEEDS(lucida(render + QStringList{"own.pfm", "--plugin-dir", name + "/build"}));
        const fs::path scene = work / name.toStdString() / "scene.xml";
        const QString with_built_in = qt(contents(scene)).replace(name, built_in);
        std::ofstream(scene) << with_built_in.toStdString();
        VERIFY_SUCCEEDS(lucida(render + QStringList{"built_in.pfm"}));

        // The textbook path tracer must agree with ours; every other plugin must show.
        const float gap = mean_gap(pixels("own.pfm"), pixels("built_in.pfm"));
        QVERIFY2(kind == "integrator" ? gap < 0.005F : gap > 0.0002F, qPrintable(QString::number(gap)));
    }

    void builds_a_program_that_embeds_the_renderer() {
        fs::copy(prefix / "share/doc/lucida/examples/embed", work / "embed");
        VERIFY_SUCCEEDS(build("embed", {"-DCMAKE_PREFIX_PATH=" + qt(prefix)}));
        std::ofstream(work / "furnace.xml")
            << "<scene version='3.0.0'>"
               "<sensor type='perspective'><film type='hdrfilm'>"
               "<integer name='width' value='4'/><integer name='height' value='3'/></film></sensor>"
               "<emitter type='constant'><rgb name='radiance' value='0.25'/></emitter></scene>";
        VERIFY_SUCCEEDS(run(work, work / "embed/build/embed", {"furnace.xml", "furnace.pfm"}));
        QCOMPARE(pixels("furnace.pfm").size(), 12U);
        QVERIFY(mean_gap(pixels("furnace.pfm"), std::vector<Rgba>(12, {0.25F})) < 1e-4F);
    }

    void refuses_bad_names_and_keeps_existing_work() {
        const auto entries = [&] { return std::distance(fs::directory_iterator(work), {}); };
        fs::create_directory(work / "taken");
        const auto before = entries();
        for (const char* name : {"", "9lives", "_x", "Velvet", "a b", "../up", "a\");system(\"", "caf\xc3\xa9"}) {
            QCOMPARE(lucida({"plugin", "new", "material", name}).status, 2);
        }
        QCOMPARE(lucida({"plugin", "new", "shader", "fine"}).status, 2);
        QCOMPARE(lucida({"plugin", "new", "material", "diffuse"}).status, 1);
        QCOMPARE(lucida({"plugin", "new", "material", "taken"}).status, 1);
        QCOMPARE(entries(), before);
        QVERIFY(fs::is_empty(work / "taken"));
    }

    void plugin_test_fails_a_fault_in_plain_words() {
        std::ofstream(work / "gain.xml") << "<scene version='3.0.0'>"
                                            "<bsdf type='planted'><string name='fault' value='gain'/></bsdf></scene>";
        const Finished tested =
            lucida({"plugin", "test", qt(test_plugins / "planted/bsdf_planted.so"), "--scene", "gain.xml"});
        QCOMPARE(tested.status, 1);
        VERIFY_MENTIONS(tested.output, "FAIL  energy: it gains energy");
    }

    void describes_a_plugin() {
        VERIFY_MENTIONS(lucida({"plugins", "diffuse"}).output, "reflectance (rgb or texture; default 0.5; 0 to 1)");
        const Finished unknown = lucida({"plugins", "difuse"});
        QCOMPARE(unknown.status, 1);
        VERIFY_MENTIONS(unknown.errors, "did you mean \"diffuse\"?");
    }

    void schema_takes_the_examples_and_refuses_misspellings() {
        std::ofstream(work / "lucida.xsd") << lucida({"schema"}).output.toStdString();
        const auto validate = [&](const fs::path& scene) {
            return run(work, "xmllint", {"--noout", "--schema", "lucida.xsd", qt(scene)});
        };
        for (const fs::directory_entry& file : fs::directory_iterator(prefix / "share/lucida/scenes")) {
            if (file.path().extension() == ".xml") VERIFY_SUCCEEDS(validate(file));
        }
        for (const char* wrong :
             {"<shape type='sfere'/>", "<shape type='sphere'><float name='raduis' value='1'/></shape>"}) {
            std::ofstream(work / "wrong.xml") << "<scene version='3.0.0'>" << wrong << "</scene>";
            VERIFY_MENTIONS(validate("wrong.xml").errors, "fails to validate");
        }
    }

    void man_page_and_completion_know_every_option() {
        const QString manual = qt(contents(prefix / "share/man/man1/lucida.1")).replace("\\-", "-");
        const auto complete = [&](const QStringList& words) {
            const char* script =
                "source \"$0\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); "
                "_lucida \"$1\" \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[@]}\"";
            const QStringList start{"-c", script, qt(prefix / "share/bash-completion/completions/lucida"),
                                    qt(prefix / "bin/lucida")};
            return QString(run(work, "bash", start + words).output).simplified().split(' ', Qt::SkipEmptyParts);
        };
        QCOMPARE(complete({"ren"}), QStringList{"render"});
        QCOMPARE(complete({"plugin", "t"}), QStringList{"test"});
        QCOMPARE(complete({"render", "--integrator", "whi"}), QStringList{"whitted"});
        QVERIFY(complete({"render", "--"}).contains("--spp"));
        for (const QString& command : complete({""}) + QStringList{"plugin new", "plugin test"}) {
            QVERIFY2(manual.contains(".SS \"" + command), qPrintable(command));
            for (const QString& option : complete(command.split(' ') << "--"))
                QVERIFY2(manual.contains(option), qPrintable(option));
        }
    }

    void reference_is_up_to_date() {
        const fs::path folder = source_dir / "docs/reference";
        const std::string remedy = " is stale; run: cmake --build build --target reference";
        Registry registry;
        for (const auto& [name, text] : reference::pages(registry))
            QVERIFY2(contents(folder / name) == text, (name + remedy).c_str());
        for (const Declaration* plugin : reference::documented(registry)) {
            const fs::path thumbnail = folder / reference::thumbnail_of(*plugin);
            QVERIFY2(fs::exists(thumbnail), (thumbnail.string() + remedy).c_str());
        }
    }

    void tutorials_show_the_code_that_is_compiled() {
        const QRegularExpression block("```cpp\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
        for (const auto& [page, source] : {std::pair{"tutorial-material.md", "satin.cpp"},
                                           {"tutorial-shape.md", "ring.cpp"},
                                           {"embedding.md", "embed/embed.cpp"}}) {
            QString shown;
            for (const auto& match : block.globalMatch(qt(contents(source_dir / "docs" / page))))
                shown += match.captured(1);
            QCOMPARE(shown.simplified(), qt(contents(source_dir / "docs/examples" / source)).simplified());
        }
    }
};

QTEST_GUILESS_MAIN(PackageTest)
#include "package_test.moc"
