#include <lucida/plugin/registry.h>

#include <QRegularExpression>
#include <QTest>

#include "support.h"

using namespace lucida;

namespace {

/// One instance of `for_each`, which is never inlined.
struct Loop {
    QString name;
    int wide = 0;    ///< Instructions on 256 or 512 bits.
    int scalar = 0;  ///< Instructions that compute with one float.

    /// A vectorised loop keeps some scalar work ahead of it, for what all lanes share.
    bool is_scalar() const { return scalar > 3 && scalar > wide / 2; }
};

QList<Loop> loops_in(const fs::path& library) {
    static const QRegularExpression scalar_arithmetic(R"(\tv(add|sub|mul|div|sqrt|min|max|u?comi|fn?m\w+)ss )");
    const Finished dump = run(build_dir, LUCIDA_OBJDUMP, {"-dC", "--no-show-raw-insn", qt(library)});
    QList<Loop> loops;
    for (const QString& function : QString(dump.output).split("\n\n")) {
        const QString name = function.section('\n', 0, 0);
        if (!name.contains("lucida::for_each<")) continue;
        Loop& loop = loops.emplace_back(Loop{name});
        for (const QString& line : function.split('\n')) {
            loop.wide += line.contains("%ymm") || line.contains("%zmm") ? 1 : 0;
            loop.scalar += line.contains(scalar_arithmetic) ? 1 : 0;
        }
    }
    return loops;
}

}  // namespace

class VectorisedTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
#if !defined(__AVX2__) || defined(__clang__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("Only GCC's code for AVX2 or AVX-512, without sanitizers, is judged");
#endif
        hide_users_plugins();
    }

    void notices_a_scalar_loop() {
        const QList<Loop> loops = loops_in(test_plugins / "planted/texture_scalar.so");
        QCOMPARE(loops.size(), 1);
        QVERIFY(loops[0].is_scalar());
    }

    void built_in_loops_are_vectorised_data() {
        QTest::addColumn<QString>("library");
        QTest::addColumn<bool>("has_loops");
        Registry registry;
        for (const Plugin* plugin : registry.all()) {
            const Kind kind = plugin->declaration.kind;
            if (!stands_in_scenes(kind)) continue;
            // A mesh or a film has no one-sample functions.
            QTest::newRow(plugin->library.stem().c_str())
                << qt(plugin->library) << (kind != Kind::primitive && kind != Kind::film);
        }
    }

    void built_in_loops_are_vectorised() {
        QFETCH(QString, library);
        QFETCH(bool, has_loops);
        const QList<Loop> loops = loops_in(library.toStdString());
        QVERIFY2(!has_loops || !loops.empty(),
                 "its struct is too large or not trivially copyable, so it runs lane by lane");
        for (const Loop& loop : loops) {
            QVERIFY2(!loop.is_scalar(), qPrintable(QString("%1 wide and %2 scalar instructions in %3")
                                                       .arg(loop.wide)
                                                       .arg(loop.scalar)
                                                       .arg(loop.name)));
        }
    }
};

QTEST_GUILESS_MAIN(VectorisedTest)
#include "vectorised_test.moc"
