/// Whole jobs, done in the real window.
#include "editor/driver.h"
#include "model/pose.h"
#include "ui/color_field.h"
#include "ui/theme.h"

#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>
#include <QSignalSpy>
#include <QStandardPaths>
#include <QTextBlock>

#include <clocale>
#include <random>

using namespace lucida;
using namespace lucida::editor;

namespace {

const std::string small_scene = R"(<scene version="3.0.0">
  <!-- Kept as it is. -->
  <integrator type="whitted"><rgb name="ambient" value="0.1"/></integrator>
  <sensor type="perspective" id="eye">
    <transform name="to_world"><lookat origin="4, 5, 9" target="0, 0, 0" up="0, 1, 0"/></transform>
    <film type="hdrfilm"><integer name="width" value="64"/><integer name="height" value="40"/></film>
  </sensor>
  <emitter type="classic" id="lamp"><point name="position" value="3, 20, 9"/></emitter>
  <bsdf type="classic" id="shiny">
    <rgb name="ambient" value="0.5"/><rgb name="specular" value="0.5"/><rgb name="reflection" value="0.3"/>
  </bsdf>

  <shape type="cube" id="box"/>
  <shape type="sphere" id="ball">
    <point name="center" value="2.5, 0, 0"/>
    <float name="radius" value="0.75"/>
    <ref id="shiny"/>
  </shape>
</scene>
)";

void name_file(Driver& driver, const std::filesystem::path& file) {
    driver.answer<QFileDialog>([file](QFileDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(qt_path(file));
        QTest::keyClick(name, Qt::Key_Return);
    });
}

void reply(Driver& driver, QMessageBox::StandardButton button) {
    driver.answer<QMessageBox>([button](QMessageBox& box) { QTest::mouseClick(box.button(button), Qt::LeftButton); });
}

Pose pose_of(const NodePtr& node) { return Pose::of(std::get<Matrix>(node->find("to_world")->value)); }

/// Edits a scene, and says so once that is autosaved; then waits to be killed.
int be_killed(const QString& scene) {
    Registry registry;
    Driver driver(registry);
    driver.open(path_of(scene));
    driver.click_at({2.5F, 0, 0});
    driver.type_into("radius", "0.25");
    const QString records = QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
    Driver::wait_until([&] { return !QDir(records, "*.cbor").isEmpty(); });
    puts("autosaved");
    fflush(stdout);
    QTest::qWait(patience_ms);
    return 1;
}

}  // namespace

class WindowTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Registry m_registry{{m_scratch.write("plugins/readme", "").parent_path()}};
    std::unique_ptr<Driver> m_driver;

    Driver& with_small_scene() {
        m_driver->open(m_scratch.write("small.xml", small_scene));
        return *m_driver;
    }

    void random_edit(std::mt19937& random, const QString& mesh) {
        Driver& d = *m_driver;
        const auto pick = [&](const auto& list) { return list[random() % list.size()]; };
        const std::vector<NodePtr> objects = d.session.scene().objects;
        if (objects.size() < 3) return d.add("Shapes", "cube");
        d.session.select({pick(objects)->origin.element});
        d.viewport.setFocus();
        switch (random() % 10) {
            case 0:
                return d.add("Shapes", pick(QStringList{"sphere", "cube", "disk", "triangle"}));
            case 1:
                return random() % 2 == 0 ? d.add("Lights", pick(QStringList{"point", "area", "spot"}))
                                         : d.add("Materials", pick(QStringList{"plastic", "twosided"}));
            case 2:
                return d.press(objects.size() > 20 ? "Del" : pick(QStringList{"Del", "Ctrl+D", "H", "Ctrl+G"}));
            case 3:
                return d.type_into("id", QString("n&m$ %1").arg(random()));
            case 4:
                d.press("Ctrl+C");
                return d.press(objects.size() > 20 ? "Del" : "Ctrl+V");
            case 5: {
                QMimeData data;
                random() % 4 == 0
                    ? data.setUrls({QUrl::fromLocalFile(mesh)})
                    : data.setData("application/x-lucida-material", pick(QByteArrayList{"gold", "glass"}));
                return d.drop(data, d.viewport.rect().center());
            }
            case 6:
                d.press(pick(QStringList{"G", "R", "S"}));
                if (const std::vector<Handle> handles = d.viewport.gizmo().value_or(Gizmo{}).handles();
                    !handles.empty()) {
                    const QPointF from = d.handle(pick(handles).grip);
                    Driver::drag(d.viewport, from, from + QPointF(17, -11));
                }
                return;
            default:
                QApplication::processEvents();
                QList<NumberField*> fields = d.find<Inspector>().findChildren<NumberField*>();
                fields.removeIf([](const NumberField* field) { return !field->isVisible(); });
                if (!fields.empty()) Driver::drag(*pick(fields), {10, 5}, {22, 5});
        }
    }

private Q_SLOTS:
    void init() { m_driver = std::make_unique<Driver>(m_registry); }
    void cleanup() { m_driver.reset(); }

    void from_empty_to_saved_and_rendered() {
        Driver& d = *m_driver;
        d.window.start({});
        d.press("Ctrl+Shift+N");
        d.settle();
        d.add("Shapes", "sphere");
        d.type_into("radius", "1.5");
        Driver::choose(d.find<QPushButton>("bsdf").menu(), {"diffuse"});
        QTest::mouseClick(&d.find<ColorField>("reflectance.color"), Qt::LeftButton);
        d.type_into("hex", "#ff0000");
        QApplication::activePopupWidget()->close();
        d.add("Lights", "constant");
        d.press("Ctrl+Alt+0");
        QVERIFY(d.viewport.camera());
        Driver::choose(d.find<QPushButton>("film").menu(), {"hdrfilm"});
        d.type_into("width", "48");
        d.type_into("height", "32");
        name_file(d, m_scratch.path("it's mine.xml"));
        d.press("Ctrl+S");
        QCOMPARE(m_scratch.read("it's mine.xml"), d.text());
        QVERIFY(!d.window.isWindowModified());

        RenderPage& page = *d.window.findChild<RenderPage*>();
        const QSignalSpy finished(&page.job(), &FinalRender::finished);
        const QSignalSpy saved(&page.job(), &FinalRender::saved);
        d.press("F12");
        Driver::wait_until([&] { return !finished.empty(); });
        const Color middle = page.job().result().image->color(24, 16);
        QVERIFY2(std::abs(middle.r - 1) < 0.1F && middle.g < 0.01F, d.text().c_str());
        name_file(d, m_scratch.path("window.exr"));
        d.press("Ctrl+Alt+S");
        Driver::wait_until([&] { return !saved.empty(); });

        d.window.findChild<QAction*>("copy_command")->trigger();
        const QString command = QApplication::clipboard()->text();
        QCOMPARE(QProcess::execute(
                     "sh", {"-c", "\"$0\"" + command.mid(command.indexOf(" render ")), LUCIDA_BUILD_DIR "/bin/lucida"}),
                 0);
        const std::vector<Rgba> ours = read_bitmap(m_registry, m_scratch.path("window.exr")).floats;
        QVERIFY(std::ranges::equal(ours, read_bitmap(m_registry, m_scratch.path("it's mine.exr")).floats, {},
                                   &Rgba::color, &Rgba::color));
    }

    void the_gpu_switch_shows_the_device_that_renders() {
        Driver& d = with_small_scene();
        bool has_card = true;
        try {
            require_device(Device::cuda);
        } catch (const DeviceError&) {
            has_card = false;
        }
        auto* const gpu = d.window.findChild<QAction*>("gpu");
        gpu->trigger();
        d.settle();
        QCOMPARE(gpu->isChecked(), has_card);
        QCOMPARE(d.window.findChild<RenderPage*>()->command().contains("--device cuda"), has_card);
        if (has_card) gpu->trigger();
    }

    void each_gizmo_is_one_undo_step() {
        Driver& d = with_small_scene();
        d.click_at({0, 0, 1});
        QCOMPARE(d.session.active(), d.object("box"));
        const QPointF arrow = d.handle({Grip::Kind::axis, 1});
        Driver::drag(d.viewport, arrow, arrow + QPointF(9, -40));
        const Vec3d moved = pose_of(d.object("box")).position;
        QVERIFY(moved[0] == 0 && moved[1] > 0.3 && moved[2] == 0);

        d.press("R");
        d.settle();
        Driver::drag(d.viewport, d.handle({Grip::Kind::axis, 1}, 0.4), d.handle({Grip::Kind::axis, 1}, 0.55),
                     Qt::LeftButton, Qt::ControlModifier);
        const Pose turned = pose_of(d.object("box"));
        QVERIFY(turned.degrees[0] == 0 && turned.degrees[1] > 0 && std::fmod(turned.degrees[1], 15) == 0 &&
                turned.position == moved);

        d.press("S");
        d.settle();
        const QPointF knob = d.handle({Grip::Kind::axis, 0});
        Driver::drag(d.viewport, knob, 2 * knob - d.place_of(narrow(moved)), Qt::LeftButton, Qt::ControlModifier);
        QVERIFY(pose_of(d.object("box")).scale == (Vec3d{2, 1, 1}));
        for (int step = 0; step < 3; ++step) d.press("Ctrl+Z");
        QCOMPARE(d.text(), small_scene);
    }

    void keys_move_exactly_and_escape_cancels() {
        Driver& d = with_small_scene();
        d.click_at({2.5F, 0, 0});
        QTest::mouseMove(d.window.windowHandle(), d.viewport.mapTo(&d.window, QPoint(50, 90)));
        for (const char* key : {"G", "Z", "2", "Esc"}) d.press(key);
        QCOMPARE(d.text(), small_scene);
        QCOMPARE(d.session.history().count(), 0);
        for (const char* key : {"G", "Y", "1", ".", "5", "Return"}) d.press(key);
        QCOMPARE(d.text(), replaced(small_scene, "2.5, 0, 0", "2.5, 1.5, 0"));
        QTest::mouseMove(d.window.windowHandle(), {1, 1});
    }

    void navigating_changes_the_view_and_not_the_file() {
        Driver& d = with_small_scene();
        Driver::drag(d.viewport, {30, 200}, {90, 200}, Qt::MiddleButton);
        QVERIFY(!d.viewport.camera());
        d.click_at({2.5F, 0, 0});
        d.press("F");
        QVERIFY(length(d.viewport.navigator().target() - Vec3{2.5F, 0, 0}) < 1e-3F);
        d.press("7");
        QVERIFY(d.viewport.projection().lens.parallel && d.viewport.projection().lens.pose.z.y < -0.999F);
        d.press("Home");
        d.click_at({0.5F, 1, 0.5F}, Qt::ShiftModifier);
        QCOMPARE(d.session.selection().size(), 2);
        const Vec3 before = d.viewport.navigator().target();
        QTest::mousePress(&d.viewport, Qt::RightButton);
        QTest::keyPress(&d.viewport, Qt::Key_W);
        Driver::wait_until([&] { return d.viewport.navigator().target().y < before.y; });
        QTest::mouseRelease(&d.viewport, Qt::RightButton);
        d.press("0");
        QCOMPARE(d.viewport.camera(), d.object("eye"));
        QCOMPARE(d.text(), small_scene);
    }

    void the_outliner_searches_renames_and_hides() {
        Driver& d = with_small_scene();
        auto& list = d.find<QTableView>();
        d.press("Ctrl+F");
        QTest::keyClicks(QApplication::focusWidget(), "BAL");
        QCOMPARE(list.model()->rowCount(), 2);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(1, 1)).center());
        QVERIFY(d.object("ball")->hidden);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(1, 0)).center());
        d.press("F2");
        QTest::keyClicks(QApplication::focusWidget(), "balloon\r");
        Driver::wait_until([&] { return d.object("balloon") != nullptr; });
    }

    void dropped_things_are_used() {
        Driver& d = with_small_scene();
        QMimeData material;
        material.setData("application/x-lucida-material", "gold");
        d.drop(material, d.place_of({2.5F, 0, 0}));
        QCOMPARE(d.object("ball")->child(Kind::material), d.object("gold"));
        QImage green(2, 2, QImage::Format_RGB32);
        green.fill(Qt::green);
        QVERIFY(green.save(qt_path(m_scratch.path("leaf.png"))));
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(qt_path(m_scratch.path("leaf.png")))});
        d.drop(files, d.place_of({0, 0, 1}));
        QVERIFY(qt(d.text()).contains("value=\"leaf.png\""));
        d.settle();
        const QImage picture = d.viewport.grab().toImage();
        const QColor face = picture.pixelColor(d.place_of({0, 1, 0}) * picture.devicePixelRatio());
        QVERIFY(face.green() > 150 && face.red() < 20);
        files.setUrls(
            {QUrl::fromLocalFile(qt_path(m_scratch.write("sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")))});
        d.drop(files, {5, 5});
        Driver::wait_until([&] { return d.object("sail") != nullptr; });
    }

    void the_xml_pane_is_in_step_both_ways() {
        Driver& d = *m_driver;
        const std::string windows =
            "\xEF\xBB\xBF" +
            QByteArray::fromStdString(small_scene).replace("\n", "\r\n").replace("Kept", "K\xE9pt").toStdString();
        d.open(m_scratch.write("windows.xml", windows));
        auto& code = d.find<CodeView>();
        d.click_at({2.5F, 0, 0});
        d.type_into("radius", "0.5");
        QVERIFY(code.document()->findBlockByNumber(15).text().contains("\"0.5\""));
        code.setFocus();
        QTextCursor cursor = code.document()->find("0.5", code.document()->findBlockByNumber(15).position());
        cursor.clearSelection();
        code.setTextCursor(cursor);
        QTest::keyClicks(&code, "5x");
        QCOMPARE(d.text(), replaced(windows, "0.75", "0.55x"));
        QCOMPARE(code.error_lines(), std::vector{16});
        QCOMPARE(d.find<NumberField>("radius").value(), 0.55);
        d.settle();
        QCOMPARE(d.viewport.object_at(d.place_of({2.5F, 0, 0})), d.object("ball"));
        QTest::keyClick(&code, Qt::Key_Backspace);
        QTest::keyClick(&code, Qt::Key_End);
        QTest::keyClicks(&code, "\r<boo");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QCOMPARE(d.text(), replaced(windows, "0.75\"/>", "0.55\"/>\r\n    <boolean"));
        while (d.session.history().canUndo()) d.press("Ctrl+Z");
        QCOMPARE(d.text(), windows);
        QVERIFY(code.error_lines().empty() && code.toPlainText().contains("0.75\"/>\n    <ref"));
    }

    void rays_come_with_their_terms() {
        Driver& d = with_small_scene();
        d.press("I");
        d.click_at({2.6F, 0.4F, 0.5F});
        auto& tree = d.find<QTreeWidget>();
        Driver::wait_until([&] { return tree.topLevelItemCount() == 1; });
        QCOMPARE(tree.topLevelItem(0)->text(1), "ball");
        for (const char* row : {"Shadow", "Reflected", "ambient", "diffuse"})
            QVERIFY2(!tree.findItems(row, Qt::MatchRecursive).empty(), row);
    }

    void five_hundred_random_edits_undo_to_the_same_bytes() {
        Driver& d = with_small_scene();
        const QString mesh = qt_path(m_scratch.write(
            "shard.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"));
        std::mt19937 random(3);
        while (d.session.history().count() < 500) {
            random_edit(random, mesh);
            QVERIFY(d.session.resolves());
        }
        const std::string edited = d.text();
        Document afresh = Document::from_text(edited, d.window.storage().path());
        QCOMPARE(to_xml(d.session.scene()), to_xml(resolve(afresh)));
        d.viewport.setFocus();
        while (d.session.history().canUndo()) d.press("Ctrl+Z");
        QCOMPARE(d.text(), small_scene);
        QCOMPARE(d.find<CodeView>().toPlainText(), qt(small_scene));
        d.session.history().setIndex(d.session.history().count());
        QCOMPARE(d.text(), edited);
    }

    void edits_go_on_during_a_render() {
        Driver& d = with_small_scene();
        RenderPage& page = *d.window.findChild<RenderPage*>();
        page.findChild<QSpinBox*>("samples")->setValue(1 << 20);
        d.press("F12");
        d.press("F11");
        d.click_at({0, 0, 1});
        d.press("Del");
        d.settle();
        QVERIFY(!d.viewport.object_at(d.place_of({0, 0, 1})));
        Driver::wait_until(
            [&] { return page.job().result().image && page.job().result().image->color(32, 20).r > 0.05F; });
        QVERIFY(page.job().running());
        d.press("Shift+F12");
        Driver::wait_until([&] { return !page.job().running(); });
        QVERIFY(page.job().fraction() < 1);
    }

    void closing_asks_first() {
        Driver& d = with_small_scene();
        d.add("Shapes", "disk");
        reply(d, QMessageBox::Cancel);
        QVERIFY(!d.window.close());
        reply(d, QMessageBox::Save);
        QVERIFY(d.window.close());
        QCOMPARE(m_scratch.read("small.xml"), d.text());
    }

    void work_is_recovered_after_a_kill() {
        const std::filesystem::path file = m_scratch.write("doomed.xml", small_scene);
        QProcess doomed;
        doomed.start(QApplication::applicationFilePath(), {"--be-killed", qt_path(file)});
        QVERIFY(doomed.waitForReadyRead(patience_ms));
        QVERIFY(!Recovery::find_orphan());
        doomed.kill();
        doomed.waitForFinished();
        Driver& d = *m_driver;
        reply(d, QMessageBox::Yes);
        d.open({});
        QCOMPARE(d.text(), replaced(small_scene, "0.75", "0.25"));
        QVERIFY(d.window.isWindowModified() && d.window.storage().path() == file);
        QCOMPARE(m_scratch.read("doomed.xml"), small_scene);
    }

    void a_plugin_is_loaded_and_reloaded_while_running() {
        Driver& d = with_small_scene();
        const auto install = [&] {
            const QSignalSpy reloaded(&d.window.catalog(), &Catalog::reloaded);
            remove(m_scratch.path("plugins/bsdf_felt.so"));
            std::filesystem::copy_file(LUCIDA_BUILD_DIR "/tests/editor/bsdf_felt.so",
                                       m_scratch.path("plugins/bsdf_felt.so"));
            Driver::wait_until([&] { return !reloaded.empty(); });
            d.settle();
        };
        install();
        d.click_at({0, 0, 1});
        Driver::choose(d.find<QPushButton>("bsdf").menu(), {"felt"});
        d.type_into("fluff", "7");
        QVERIFY(qt(d.text()).contains("<float name=\"fluff\" value=\"1\"/>"));
        d.settle();
        const std::shared_ptr<const Scene> scene = d.viewport.frame().scene;
        install();
        QVERIFY(d.viewport.frame().scene != scene && d.viewport.frame().scene->statistics().objects_made > 0);
        QCOMPARE(d.find<NumberField>("fluff").value(), 1);
    }

    void a_german_locale_changes_the_fields_and_not_the_file() {
        QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", qt_path(m_scratch.path("de_DE"))}),
                 0);
        qputenv("LOCPATH", m_scratch.folder.path().toUtf8());
        QVERIFY(std::setlocale(LC_NUMERIC, "de_DE") != nullptr);
        QLocale::setDefault(QLocale::German);
        Driver& d = with_small_scene();
        d.click_at({2.5F, 0, 0});
        QCOMPARE(d.find<NumberField>("radius").text(), "0,75");
        d.type_into("radius", "1,25");
        d.type_into("center.y", "0.5");
        QCOMPARE(d.text(), replaced(replaced(small_scene, "0.75", "1.25"), "2.5, 0, 0", "2.5, 0.5, 0"));
        std::setlocale(LC_NUMERIC, "C");
        QLocale::setDefault(QLocale::c());
    }
};

int main(int argc, char** argv) try {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("lucida");
    apply_theme(true);
    if (QApplication::arguments().value(1) == "--be-killed") return be_killed(QApplication::arguments().value(2));
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(name, home.path().toUtf8());
    WindowTest test;
    return QTest::qExec(&test, argc, argv);
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}

#include "window_test.moc"
