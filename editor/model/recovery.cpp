#include "model/recovery.h"

#include "model/convert.h"

#include <QCborArray>
#include <QCborMap>
#include <QCborValue>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace lucida::editor {
namespace {

QDir folder() {
    const QString path = QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
    QDir().mkpath(path);
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return {path};
}

}  // namespace

Recovery::Recovery(Session& session, Storage& storage)
    : m_session(session),
      m_storage(storage),
      m_record(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".cbor")),
      m_lock(m_record + ".lock") {
    m_lock.tryLock();
    m_timer.setSingleShot(true);
    m_timer.setInterval(1000);
    connect(&m_timer, &QTimer::timeout, this, &Recovery::write);
    connect(&storage, &Storage::state_changed, this, [this] {
        if (!m_timer.isActive()) m_timer.start();
    });
}

Recovery::~Recovery() {
    m_background.wait();
    QFile::remove(m_record);
}

void Recovery::write() {
    if (m_storage.loading()) return;
    QCborArray drafts;
    const std::vector<SourceFile>& files = m_session.document().files();
    for (std::size_t file = 0; file < files.size(); ++file) {
        if (!(file == 0 ? m_storage.modified() : m_storage.modified(file))) continue;
        drafts.append(QCborArray{qt_path(*files[file].path), QByteArray::fromStdString(files[file].text)});
    }
    m_background.run(
        [record = m_record, drafts, untitled = m_storage.untitled()]() -> QString {
            try {
                if (drafts.empty()) {
                    QFile::remove(record);
                } else {
                    write_atomically(
                        path_of(record),
                        QCborValue(QCborMap{{"untitled", untitled}, {"drafts", drafts}}).toCbor().toStdString());
                }
                return {};
            } catch (const Refusal& refusal) {
                return qt(refusal.what());
            }
        },
        [this](const QString& failure) {
            if (!failure.isEmpty()) emit m_session.warned(tr("Autosave failed. %1").arg(failure));
        });
}

std::optional<Recovery::Orphan> Recovery::find_orphan() {
    for (const QFileInfo& entry : folder().entryInfoList({"*.cbor"}, QDir::Files, QDir::Time)) {
        QLockFile lock(entry.filePath() + ".lock");
        // A lock is stale when its process is gone, never by age.
        lock.setStaleLockTime(0);
        QFile file(entry.filePath());
        if (!lock.tryLock() || !file.open(QIODevice::ReadOnly)) continue;
        const QCborValue record = QCborValue::fromCbor(file.readAll());
        Orphan orphan{entry.filePath(), {}, record["untitled"].toBool()};
        for (const QCborValue draft : record["drafts"].toArray()) {
            orphan.drafts.emplace_back(path_of(draft[0].toString()), draft[1].toByteArray().toStdString());
        }
        if (!orphan.drafts.empty()) return orphan;
    }
    return std::nullopt;
}

void Recovery::adopt(Orphan orphan) {
    m_timer.stop();
    m_background.wait();
    QFile::remove(m_record);
    QFile::rename(orphan.record, m_record);
    m_storage.restore(std::move(orphan.drafts), orphan.untitled);
}

void Recovery::discard(const Orphan& orphan) { QFile::remove(orphan.record); }

}  // namespace lucida::editor
