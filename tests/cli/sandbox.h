/// Runs the real program in a folder of its own, which holds the scene stage.xml.
#pragma once

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>
#include <memory>

namespace lucida::test {

inline const QString program = QStringLiteral(LUCIDA_BUILD_DIR "/bin/lucida");
inline constexpr int patience_ms = 300'000;

struct Outcome {
    int status = -1;  ///< Stays so after a crash.
    QString out;
    QString errors;

    QList<QJsonObject> events(const QString& kind) const {
        QList<QJsonObject> found;
        for (const QString& line : out.split('\n', Qt::SkipEmptyParts)) {
            const QJsonObject event = QJsonDocument::fromJson(line.toUtf8()).object();
            if (event["event"] == kind) found.append(event);
        }
        return found;
    }
};

inline Outcome outcome_of(QProcess& process) {
    process.waitForFinished(patience_ms);
    const bool exited = process.state() == QProcess::NotRunning && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

class Sandbox {
public:
    Sandbox() {
        for (const QString name : {"stage.xml", "floor.obj"}) {
            QFile::copy(LUCIDA_SOURCE_DIR "/tests/farm/" + name, folder.filePath(name));
        }
    }

    /// `launcher` stands before the program.
    std::unique_ptr<QProcess> start(const QString& arguments, QStringList launcher = {}) const {
        auto process = std::make_unique<QProcess>();
        process->setWorkingDirectory(folder.path());
        launcher << program << QProcess::splitCommand(arguments);
        process->start(launcher.first(), launcher.mid(1));
        process->waitForStarted(patience_ms);
        return process;
    }
    Outcome run(const QString& arguments, const QStringList& launcher = {}) const {
        return outcome_of(*start(arguments, launcher));
    }
    Outcome render(const QString& options, const QStringList& launcher = {}) const {
        return run("render stage.xml " + options, launcher);
    }

    std::filesystem::path path(const QString& name) const { return folder.filePath(name).toStdString(); }
    bool has(const QString& name) const { return std::filesystem::exists(path(name)); }
    QStringList files() const { return QDir(folder.path()).entryList(QDir::Files | QDir::Hidden); }

    QByteArray read(const QString& name) const {
        QFile file(folder.filePath(name));
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    }
    void write(const QString& name, const QByteArray& bytes) const {
        QFile file(folder.filePath(name));
        if (file.open(QFile::WriteOnly)) file.write(bytes);
    }
    bool same(const QString& a, const QString& b) const { return has(a) && read(a) == read(b); }

private:
    QTemporaryDir folder;
};

}  // namespace lucida::test

/// Checks the exit status, and that stderr holds `words`.
#define EXPECT_EXIT(outcome, code, words)                                               \
    do {                                                                                \
        const ::lucida::test::Outcome& got = (outcome);                                 \
        QVERIFY2(got.status == (code) && got.errors.contains(words),                    \
                 qPrintable(QString("status %1: %2").arg(got.status).arg(got.errors))); \
    } while (false)
