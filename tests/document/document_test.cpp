#include <lucida/scene/resolve.h>
#include <lucida/scene/spelling.h>
#include <lucida/scene/write_xml.h>

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <random>

using namespace lucida;

namespace {

std::string scene(const std::string& body, const std::string& version = "3.0.0") {
    return "<scene version='" + version + "'>\n" + body + "\n</scene>\n";
}

ResolvedScene resolved(const std::string& xml, const Definitions& definitions = {}) {
    Document document = Document::from_text(xml);
    return resolve(document, definitions);
}

Value value(const std::string& property) {
    return resolved(scene("<shape type='x'>" + property + "</shape>")).objects.at(0)->properties.at(0).value;
}

template <class Action>
QString refusal(Action action) {
    try {
        action();
    } catch (const SceneError& error) {
        return error.what();
    }
    return {};
}

template <class Type>
Type given(const NodePtr& node, std::string_view name) {
    const Property* found = node->find(name);
    if (found == nullptr) throw std::runtime_error("no property " + std::string(name));
    return std::get<Type>(found->value);
}

bool near(Color a, Color b, float share) {
    return std::abs(a.r - b.r) <= share * b.r && std::abs(a.g - b.g) <= share * b.g &&
           std::abs(a.b - b.b) <= share * b.b;
}

struct Folder {
    std::filesystem::path write(const std::string& name, const std::string& text) const {
        const std::filesystem::path file = std::filesystem::path(directory.path().toStdString()) / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file) << text;
        return file;
    }
    QTemporaryDir directory;
};

const std::string sample = scene(R"(<default name="r" value="0.5"/> <!-- a comment with <tags> -->
<bsdf type="twosided" id="outer"><bsdf type="diffuse" id="inner"><rgb name="reflectance" value="$r 0 1"/></bsdf></bsdf>
<shape type="sphere" id="ball"><float name="radius" value="2"/><ref id="inner"/></shape>
<shape type="cube"><transform name="to_world"><rotate y="1" angle="30"/><scale value="2"/></transform><ref id="late"/></shape>
<bsdf type="plastic" id="late"><string name="a" value="x > &amp; \$y"/><spectrum name="s" value="400:1 500:2"/></bsdf>
<sensor type="perspective"><animation name="to_world"><transform time="1"><translate x="3"/></transform></animation></sensor>)");

}  // namespace

class DocumentTest : public QObject {
    Q_OBJECT

private slots:
    void reads_values_as_people_write_them() {
        QCOMPARE(std::get<double>(value("<float name='a' value=' +7.5e-001 '/>")), 0.75);
        QCOMPARE(std::get<std::int64_t>(value("<integer name='a' value='256.0'/>")), 256);
        QVERIFY(std::get<bool>(value("<boolean name='a' value='True'/>")));
        QVERIFY(std::get<Color>(value("<rgb name='a' value='.5 .25,1'/>")) == Color(0.5F, 0.25F, 1));
        QVERIFY(near(std::get<Color>(value("<srgb name='a' value='#ff8000'/>")), {1, 0.21586F, 0}, 1e-4F));
        QVERIFY(std::get<Vec3d>(value("<point name='a' y='2'/>")) == (Vec3d{0, 2, 0}));
        QVERIFY(std::get<std::string>(value("<string name='a' value='5$ \\$a &lt;'/>")) == "5$ $a <");
        QCOMPARE(resolved("\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- \xE9 -->" + scene("<shape type='Cube'/>"))
                     .objects[0]
                     ->type,
                 "cube");
    }

    void applies_transform_steps_in_order() {
        const auto matrix =
            std::get<Matrix>(value("<transform name='t'><translate x='1'/><scale value='2'/><rotate z='1' angle='90'/>"
                                   "<matrix value='1 0 0 0 0 1 0 0 0 0 1 5 0 0 0 1'/></transform>"));
        QVERIFY(length(matrix.affine().origin - Vec3{0, 2, 5}) < 1e-6F);
        const auto keys =
            std::get<Animation>(value("<animation name='t'><transform time='2'/><transform time='1'/></animation>"));
        QCOMPARE(keys.at(0).time, 1);
    }

    /// The expected values are Mitsuba 3.8's, and for the blackbody Planck's law summed over the CIE's table.
    void converts_spectra() {
        QVERIFY(
            near(std::get<Spectrum>(value("<spectrum name='a' value='400:0, 500:8, 600:15.6, 700:18.4'/>")).emission,
                 {20.7108F, 10.8546F, 2.77115F}, 0.01F));
        QVERIFY(near(
            std::get<Spectrum>(value("<spectrum name='a' value='400:.1 500:.2 560:.7 620:.5 700:.2'/>")).reflectance,
            {0.603101F, 0.521589F, 0.10498F}, 0.01F));
        QVERIFY(near(std::get<Spectrum>(value("<blackbody name='a' temperature='3000K'/>")).emission,
                     {733.1F, 349.6F, 112.7F}, 0.015F));
    }

    void substitutes_parameters() {
        const std::string xml = scene(
            "<default name='r' value='1'/><default name='radius' value='2'/><default name='t' value='a'/>"
            "<shape type='$t'><string name='s' value='$radius $r_x'/></shape>");
        const NodePtr shape = resolved(xml, {{"t", "disk"}}).objects[0];
        QCOMPARE(shape->type, "disk");
        QCOMPARE(given<std::string>(shape, "s"), "2 1_x");
        QCOMPARE(refusal([&] { resolved(xml, {{"raduis", "3"}}); }),
                 "scene.xml: the scene never uses $raduis; did you mean \"radius\"?");
    }

    void shares_nested_later_and_aliased_objects() {
        const ResolvedScene all = resolved(sample);
        QCOMPARE(all.objects[1]->child(Kind::material), all.objects[0]->child(Kind::material));
        QCOMPARE(all.objects[2]->child(Kind::material), all.objects[3]);
        const ResolvedScene aliased = resolved(
            scene("<shape type='a' hidden='true'><ref id='b'/></shape><alias id='a' as='b'/><bsdf type='a' id='a'/>"));
        QCOMPARE(aliased.objects.size(), 2);
        QVERIFY(aliased.objects[0]->hidden);
        QCOMPARE(aliased.objects[0]->child(Kind::material), aliased.objects[1]);
    }

    void follows_includes_and_paths() {
        const Folder folder;
        folder.write("parts/old.xml", scene("<shape type='a'><float name='intIOR' value='$n'/></shape>", "0.6.0"));
        folder.write("lib/paint.xml", "<bsdf type='diffuse'><spectrum name='r' filename='flat.spd'/></bsdf>");
        folder.write("lib/flat.spd", "# flat\r\n300 0.5\r\n900 0.5");
        Document document = Document::open(folder.write(
            "main.xml", scene("<default name='n' value='3'/><path value='lib'/><include filename='parts\\old.xml'/>"
                              "<shape type='b'><include filename='paint.xml'/></shape>")));
        const ResolvedScene all = resolve(document);
        QCOMPARE(given<double>(all.objects[0], "int_ior"), 3);
        QCOMPARE(all.objects[0]->origin.file->filename(), "old.xml");
        QVERIFY(near(given<Spectrum>(all.objects[1]->child(Kind::material), "r").reflectance, 0.5F, 1e-5F));
        QCOMPARE(document.files().size(), 3);
    }

    void refuses_with_line_and_cause_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("cause");
        const auto row = [](const QString& body, const char* cause) { QTest::newRow(cause) << body << cause; };
        const auto inside = [&](const QString& body, const char* cause) {
            row("<shape type='a'>" + body + "</shape>", cause);
        };
        inside("<float name='a' value='0,75'/>", "\"0,75\" is not a number");
        inside("<float name='a' value='nan'/>", "not a finite number");
        inside("<rgb name='a' value='0,5 0,5 0,5'/>", "holds 6 numbers");
        inside("<flaot name='a' value='1'/>", "did you mean \"float\"");
        inside("<float name='a' valeu='1'/>", "did you mean \"value\"");
        inside("<float name='a' value='$size'/>", "$size has no value");
        inside("<float name='a' value='1'/><integer name='a' value='1'/>", "\"a\" is given twice");
        inside("<float name='a' name='b' value='1'/>", "written once");
        inside("float name='a' value='1'/>", "text outside any tag");
        inside("<float name='a' value='1/>\n", "quotation mark is missing");
        inside("<ref id='gold'/>", "nothing has the id \"gold\"");
        inside("<transform name='t'><lookat origin='0 4 0' target='0' up='0 1 0'/></transform>", "up \"0 1 0\"");
        inside("<transform name='t'><matrix value='1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1'/></transform>", "row by row");
        row("<bsdf type='a' id='x'/><shape type='a' id='x'/>", "already used");
        row("<bsdf type='a' id='x'><ref id='y'/></bsdf><bsdf type='a' id='y'><ref id='x'/></bsdf>", "cycle");
        row("<shape type='a'></bsdf>", "where <shape> of line 2 should be closed");
        row("</scene></stray>", "</stray> closes nothing");
        row(QString("<shape type='a'>").repeated(100), "limit of 64");
        QString chain = "<bsdf type='a' id='n0'/>";
        QString doubling = "<default name='p0' value='xxxxxxxx'/>";
        for (int i = 1; i < 100; ++i) {
            chain += QString("<bsdf type='a' id='n%1'><ref id='n%2'/></bsdf>").arg(i).arg(i - 1);
            doubling += QString("<default name='p%1' value='$p%2$p%2'/>").arg(i).arg(i - 1);
        }
        row(chain, "references nest deeper");
        row(doubling, "limit of 32 MB");
    }

    void refuses_with_line_and_cause() {
        QFETCH(QString, body);
        QFETCH(QString, cause);
        const QString message = refusal([&] { resolved(scene(body.toStdString())); });
        QVERIFY2(message.startsWith("scene.xml:2: ") && message.contains(cause), qPrintable(message));
    }

    void refuses_includes_without_end() {
        const Folder folder;
        const auto refused = [](const std::filesystem::path& file) {
            return refusal([&] {
                Document document = Document::open(file);
                resolve(document);
            });
        };
        QVERIFY(refused(folder.write("self.xml", scene("<include filename='./self.xml'/>"))).contains("itself"));
        std::filesystem::path top = folder.write("0.xml", scene("<!--" + std::string(10'000, ' ') + "-->"));
        for (int level = 1; level < 10; ++level) {
            const QString include = QString("<include filename='%1.xml'/>").arg(level - 1);
            top = folder.write(std::to_string(level) + ".xml", scene(include.repeated(10).toStdString()));
        }
        QVERIFY(refused(top).contains("limit of 32 MB"));
        QVERIFY(refused(folder.write("wide.xml", std::string("\xFF\xFE<\0s\0", 6))).contains("UTF-8"));
    }

    void upgrades_old_files() {
        const ResolvedScene all = resolved(scene(R"(<film type="ldrfilm"><boolean name="banner" value="false"/></film>
            <texture type="bitmap"><float name="uscale" value="2"/><float name="uoffset" value="3"/></texture>
            <medium type="homogeneous"><rgb name="sigmaS" value="3"/><rgb name="sigmaA" value="1"/></medium>
            <bsdf type="phong"/><bsdf type="phong"/><emitter type="sky"/>
            <bsdf type="coating"><bsdf type="roughdiffuse"><rgb name="reflectance" value="0.25"/></bsdf></bsdf>)",
                                                 "0.5.0"));
        QVERIFY(all.objects[0]->type == "hdrfilm" && all.objects[0]->properties.empty());
        QCOMPARE(given<Matrix>(all.objects[1], "to_uv").affine().point({1, 1, 0}).x, 5);
        QVERIFY(given<Color>(all.objects[2], "sigma_t") == Color(4) &&
                given<Color>(all.objects[2], "albedo") == Color(0.75F));
        QCOMPARE(all.objects[3]->type, "blendbsdf");
        QCOMPARE(given<double>(all.objects[5], "sun_scale"), 0);
        QVERIFY(all.objects[6]->type == "plastic" &&
                given<Color>(all.objects[6], "diffuse_reflectance") == Color(0.25F));
        QCOMPARE(all.warnings.size(), 3);
        for (const char* name : {"intIOR", "toWorld", "sigmaT", "color0"})
            QCOMPARE(old_spelling(modern_spelling(name)), name);
    }

    void writes_what_it_reads() {
        const std::string written = to_xml(resolved(sample));
        const ResolvedScene again = resolved(written);
        QCOMPARE(to_xml(again), written);
        QCOMPARE(again.objects.size(), 5);
        QCOMPARE(again.objects[2]->child(Kind::material), again.objects[3]);
        QCOMPARE(given<std::string>(again.objects[3], "a"), "x > & $y");
    }

    void keeps_untouched_objects_through_an_edit() {
        Document document = Document::from_text(sample);
        LiveResolver live;
        const ResolvedScene before = live.resolve(document);
        document.apply({{.offset = sample.find("value=\"2\"") + 7, .length = 1, .text = "30"}});
        const ResolvedScene after = live.resolve(document);
        QCOMPARE(after.objects[0], before.objects[0]);
        QCOMPARE(after.objects[4], before.objects[4]);
        QCOMPARE(given<double>(after.objects[1], "radius"), 30);
        QVERIFY(after.objects[1]->origin.element == before.objects[1]->origin.element);
    }

    /// Damaged text resolves or is refused, the same way live as afresh; undoing restores every byte.
    void survives_random_splices() {
        std::mt19937 random(7);
        Document document = Document::from_text(sample);
        const std::vector<Extent> original = document.files()[0].elements;
        LiveResolver live;
        int accepted = 0;
        for (int round = 0; round < 5000; ++round) {
            std::vector<Change> undo;
            for (auto edits = 1 + random() % 2; edits > 0; --edits) {
                const std::string piece =
                    sample.substr(random() % sample.size(), random() % 3 == 0 ? random() % 40 : 1);
                undo.push_back(document.apply(
                    {{.offset = random() % document.files()[0].text.size(), .length = random() % 2, .text = piece}}));
            }
            std::string afresh;
            std::string incremental;
            refusal([&] { afresh = to_xml(resolve(document)); });
            refusal([&] { incremental = to_xml(live.resolve(document)); });
            QCOMPARE(incremental, afresh);
            accepted += afresh.empty() ? 0 : 1;
            for (; !undo.empty(); undo.pop_back()) document.apply(undo.back());
            QCOMPARE(document.files()[0].text, sample);
            QCOMPARE(document.files()[0].elements.size(), original.size());
        }
        QVERIFY(accepted > 100);
    }

    void undo_brings_back_the_ids_of_what_was_removed() {
        Document document = Document::from_text(sample);
        const Extent ball = document.extent(resolve(document).objects[1]->origin.element);
        const Change undo = document.apply({{.offset = ball.begin, .length = ball.end - ball.begin}});
        QVERIFY(!document.contains(ball.id));
        document.apply(undo);
        QVERIFY(document.contains(ball.id));
        QCOMPARE(document.read(ball.id).children.size(), 2);
    }
};

QTEST_GUILESS_MAIN(DocumentTest)
#include "document_test.moc"
