#include "pictures.h"

#include <QDir>
#include <QTest>

using namespace lucida;

class ExamplesTest : public QObject {
    Q_OBJECT

    const QDir folder{LUCIDA_SOURCE_DIR "/scenes"};

    std::shared_ptr<const Scene> example(const QString& name, const Definitions& definitions = {}) const {
        return scene_of(Document::open(folder.filePath(name).toStdString()), definitions);
    }

private slots:
    void each_renders_without_a_warning_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : folder.entryList({"*.xml"})) QTest::newRow(qPrintable(name)) << name;
    }

    void each_renders_without_a_warning() {
        QFETCH(const QString, name);
        const auto scene = example(name);
        QVERIFY(scene->warnings().empty());
        QCOMPARE_GT(mean(average(picture(scene, {.samples = 1, .size = Size{48, 32}}))), 0.005F);
    }

    void each_switch_of_the_lesson_adds_its_term() {
        Definitions off{
            {"ambient", "0"}, {"diffuse", "0"}, {"specular", "0"}, {"shadows", "false"}, {"reflections", "0"}};
        const auto brightness = [&] {
            return mean(average(picture(example("lesson.xml", off), {.samples = 1, .size = Size{48, 32}})));
        };
        for (const std::string term : {"ambient", "diffuse", "specular", "shadows", "reflections"}) {
            const float before = brightness();
            off.erase(term);
            QVERIFY2(term == "shadows" ? brightness() < before : brightness() > before, term.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(ExamplesTest)
#include "examples_test.moc"
