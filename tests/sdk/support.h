/// Files and programs, for the suites of this folder.
#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

inline const fs::path source_dir = LUCIDA_SOURCE_DIR;
inline const fs::path build_dir = LUCIDA_BUILD_DIR;
inline const fs::path test_plugins = build_dir / "tests/sdk";

inline QString qt(const std::string& text) { return QString::fromStdString(text); }

inline std::string contents(const fs::path& file) {
    return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

struct Scratch {
    QTemporaryDir directory;
    fs::path path = fs::canonical(directory.path().toStdString());
};

/// Keeps the plugins that the user has installed out of a suite, and out of the programs that it starts.
inline void hide_users_plugins() {
    qunsetenv("LUCIDA_PLUGIN_PATH");
    qputenv("XDG_DATA_HOME", (test_plugins / "no-data").c_str());
}

struct Finished {
    int status = -1;
    QByteArray output;
    QByteArray errors;

    QByteArray said() const { return output + errors; }
};

inline Finished run(const fs::path& folder, const fs::path& program, const QStringList& arguments) {
    QProcess process;
    process.setWorkingDirectory(qt(folder));
    process.start(qt(program), arguments);
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

#define VERIFY_SUCCEEDS(...)                                    \
    do {                                                        \
        const Finished& finished = __VA_ARGS__;                 \
        QVERIFY2(finished.status == 0, finished.said().data()); \
    } while (false)

#define VERIFY_MENTIONS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
