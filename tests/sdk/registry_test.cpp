#include <lucida/plugin/registry.h>

#include <sys/stat.h>

#include <QScopeGuard>
#include <QTest>

#include <thread>

#include "support.h"

using namespace lucida;

namespace {

template <class Action>
QString refusal(Action action) {
    try {
        action();
    } catch (const PluginError& error) {
        return error.what();
    }
    return {};
}

const fs::path before = test_plugins / "before/texture_edited.so";
const fs::path after = test_plugins / "after/texture_edited.so";

std::string_view edition_in(Registry& registry) { return registry.get(Kind::texture, "edited").declaration.summary; }

}  // namespace

class RegistryTest : public QObject {
    Q_OBJECT

private slots:
    void init() { hide_users_plugins(); }

    void every_built_in_opens_and_is_described() {
        Registry registry;
        std::vector<std::string> problems;
        const std::vector<const Plugin*> plugins = registry.all(&problems);
        QVERIFY2(problems.empty(), problems.empty() ? "" : problems[0].c_str());
        QVERIFY(!plugins.empty());
        for (const Plugin* plugin : plugins) {
            QVERIFY2(!plugin->declaration.summary.empty(), plugin->library.c_str());
            for (const Parameter& parameter : plugin->declaration.parameters) {
                QVERIFY2(!parameter.help.empty(), plugin->library.c_str());
            }
        }
    }

    void opens_only_what_is_asked_for() {
        const Scratch scratch;
        fs::copy(before, scratch.path);
        Registry registry({scratch.path});
        registry.all();
        fs::copy_file(after, scratch.path / before.filename(), fs::copy_options::overwrite_existing);
        QCOMPARE(edition_in(registry), "before");

        Registry lazy({scratch.path});
        lazy.get(Kind::material, "diffuse");
        fs::copy_file(before, scratch.path / before.filename(), fs::copy_options::overwrite_existing);
        QCOMPARE(edition_in(lazy), "before");
    }

    void names_a_faulty_library_and_keeps_the_others_data() {
        QTest::addColumn<QString>("tag");
        QTest::addColumn<QString>("cause");
        QTest::newRow("old") << "bsdf" << "ABI version";
        QTest::newRow("unlinked") << "bsdf" << "undefined symbol: defined_nowhere";
        QTest::newRow("entryless") << "bsdf" << "no entry point";
        QTest::newRow("startling") << "bsdf" << "planted in a static constructor";
        QTest::newRow("throwing") << "texture" << "planted in a constructor";
    }

    void names_a_faulty_library_and_keeps_the_others() {
        QFETCH(QString, tag);
        QFETCH(QString, cause);
        const char* type = QTest::currentDataTag();
        Registry registry({test_plugins / "faulty"});
        const QString message = refusal([&] { registry.get(tag == "bsdf" ? Kind::material : Kind::texture, type); });
        VERIFY_MENTIONS(message, "faulty/" + tag + '_' + type + ".so: ");
        VERIFY_MENTIONS(message, cause);
        QCOMPARE(registry.get(Kind::texture, "slow").declaration.type, "slow");
    }

    void lists_the_rest_beside_faulty_libraries() {
        std::vector<std::string> problems;
        QCOMPARE(Registry({test_plugins / "faulty"}).all(&problems).size(), Registry().all().size() + 1);
        QCOMPARE(problems.size(), 5U);
    }

    void refuses_a_library_under_another_name() {
        const Scratch scratch;
        fs::copy(before, scratch.path / "texture_other.so");
        fs::copy(before, scratch.path / "edited.so");
        Registry registry({scratch.path});
        VERIFY_MENTIONS(refusal([&] { registry.get(Kind::texture, "other"); }), "must be named texture_edited.so");
        QCOMPARE(registry.warnings().size(), 1U);
        VERIFY_MENTIONS(qt(registry.warnings()[0]), "/edited.so: not used");
    }

    void keeps_the_first_of_two_with_one_name() {
        Registry registry({before.parent_path(), after.parent_path(), before.parent_path() / "."});
        QCOMPARE(edition_in(registry), "before");
        QCOMPARE(registry.warnings().size(), 1U);
        VERIFY_MENTIONS(qt(registry.warnings()[0]), "after/texture_edited.so: not used: duplicate");
        VERIFY_MENTIONS(refusal([&] { registry.reload(after); }), "duplicate");
    }

    void explains_a_missing_type() {
        Registry registry;
        VERIFY_MENTIONS(refusal([&] { registry.get(Kind::material, "difuse"); }), "did you mean \"diffuse\"?");
        VERIFY_MENTIONS(refusal([&] { registry.get(Kind::material, "polarizer"); }), "\"polarizer\" is not supported");
        VERIFY_MENTIONS(refusal([&] { registry.get(Kind::material, "../bsdf_diffuse"); }), "unknown bsdf type");
    }

    void searches_the_documented_folders_in_order() {
        const Scratch data;
        fs::create_directories(data.path / "lucida/plugins");
        fs::copy(after, data.path / "lucida/plugins");
        qputenv("XDG_DATA_HOME", data.path.c_str());
        Registry users;
        QCOMPARE(edition_in(users), "after");
        Registry given({before.parent_path()});
        QCOMPARE(edition_in(given), "before");
        qputenv("LUCIDA_PLUGIN_PATH", ("/nowhere:" + after.parent_path().string()).c_str());
        Registry listed({before.parent_path()});
        QCOMPARE(edition_in(listed), "after");
    }

    void never_searches_the_working_directory() {
        const auto go_back = qScopeGuard([start = fs::current_path()] { fs::current_path(start); });
        fs::current_path(before.parent_path());
        qputenv("LUCIDA_PLUGIN_PATH", ":/nowhere::");
        Registry registry;
        VERIFY_MENTIONS(refusal([&] { edition_in(registry); }), "unknown texture type");
    }

    void reloads_new_code_and_survives_a_broken_file() {
        const Scratch scratch;
        const fs::path library = scratch.path / before.filename();
        fs::copy(before, library);
        Registry registry({scratch.path});
        const std::string_view first = edition_in(registry);

        const std::string bytes = contents(after);
        for (const std::size_t size : {std::size_t{0}, std::size_t{40}, bytes.size() / 2, bytes.size() - 1}) {
            std::ofstream(library, std::ios::binary) << bytes.substr(0, size);
            VERIFY_MENTIONS(refusal([&] { registry.reload(library); }), "not a complete shared library");
            QCOMPARE(edition_in(registry), "before");
        }
        std::ofstream(library, std::ios::binary) << bytes;
        registry.reload(library);
        QCOMPARE(edition_in(registry), "after");
        QCOMPARE(first, "before");
    }

    void does_not_wait_for_another_threads_slow_library() {
        const Scratch scratch;
        const fs::path pipe = scratch.path / "pipe";
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        qputenv("SLOW_PLUGIN_PIPE", pipe.c_str());
        const auto forget = qScopeGuard([] { qunsetenv("SLOW_PLUGIN_PIPE"); });
        Registry registry({test_plugins / "faulty"});
        const Plugin* diffuse = &registry.get(Kind::material, "diffuse");

        const std::jthread opener([&] { registry.get(Kind::texture, "slow"); });
        // This opens once the slow plugin is reading, and holds it up until the end of the test.
        const std::ofstream holding(pipe);
        QCOMPARE(&registry.get(Kind::material, "diffuse"), diffuse);
        QCOMPARE(registry.get(Kind::primitive, "sphere").declaration.type, "sphere");
    }
};

QTEST_GUILESS_MAIN(RegistryTest)
#include "registry_test.moc"
