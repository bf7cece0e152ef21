#include <QTest>

#include "checks/checks.h"
#include "reference.h"
#include "support.h"

using namespace lucida;

class ChecksTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { hide_users_plugins(); }

    void every_plugin_passes_data() {
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("type");
        const Registry registry({test_plugins / "tutorial"});
        for (int kind = 0; stands_in_scenes(static_cast<Kind>(kind)); ++kind) {
            for (const std::string& type : registry.types(static_cast<Kind>(kind))) {
                QTest::newRow((std::string(kind_tags[kind]) + '_' + type).c_str()) << kind << qt(type);
            }
        }
    }

    void every_plugin_passes() {
        QFETCH(int, kind);
        QFETCH(QString, type);
        static const ResolvedScene examples = reference::examples(source_dir / "docs/reference");
        static Registry registry({test_plugins / "tutorial"});
        const Declaration& declaration = registry.get(static_cast<Kind>(kind), type.toStdString()).declaration;
        const checks::Verdict verdict = checks::check(registry, checks::example_of(declaration, examples));
        QVERIFY2(verdict.faults().empty(), verdict.faults().c_str());
        QVERIFY(!verdict.outcomes.empty());
    }

    void planted_faults_fail_data() {
        QTest::addColumn<bool>("is_shape");
        QTest::addColumn<QString>("finding");
        QTest::newRow("sound material") << false << "";
        QTest::newRow("uniform pdf") << false << "sample against pdf: ";
        QTest::newRow("pdf 5% low") << false << "sample against pdf: ";
        QTest::newRow("gain") << false << "energy: it gains energy";
        QTest::newRow("one way") << false << "reciprocity: ";
        QTest::newRow("division") << false << "finite results: with roughness = 0";
        QTest::newRow("no division") << false << "sample against evaluate: ";
        QTest::newRow("undeclared lobe") << false << "lobes: ";
        QTest::newRow("sound shape") << true << "";
        QTest::newRow("small bounds") << true << "hits inside bounds: the bounds are too small";
        QTest::newRow("long normal") << true << "unit normals: ";
        QTest::newRow("no error") << true << "no self-intersection: ";
        QTest::newRow("far side") << true << "nearest hit: ";
        QTest::newRow("inside out") << true << "solid: ";
        QTest::newRow("wrong area") << true << "sample against pdf: area() is";
        QTest::newRow("uneven") << true << "sample against pdf: sample does not spread";
    }

    void planted_faults_fail() {
        QFETCH(bool, is_shape);
        QFETCH(QString, finding);
        static Registry registry({test_plugins / "planted"});
        Node object{.kind = is_shape ? Kind::primitive : Kind::material, .type = "planted"};
        object.set("fault", std::string(QTest::currentDataTag()));
        const QString faults = qt(checks::check(registry, object).faults());
        QVERIFY2(finding.isEmpty() ? faults.isEmpty() : faults.contains(finding), qPrintable(faults));
    }
};

QTEST_GUILESS_MAIN(ChecksTest)
#include "checks_test.moc"
