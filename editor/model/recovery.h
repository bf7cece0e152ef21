/// Keeps a copy of unsaved work, which outlives the editor only if that crashes.
#pragma once

#include "model/storage.h"

#include <QLockFile>

namespace lucida::editor {

class Recovery : public QObject {
    Q_OBJECT

public:
    struct Orphan {
        QString record;
        std::vector<Draft> drafts;
        bool untitled = false;
    };

    Recovery(Session& session, Storage& storage);
    ~Recovery() override;

    /// The latest work left by an editor that no longer runs.
    static std::optional<Orphan> find_orphan();
    /// Opens it, and keeps its record as this editor's own.
    void adopt(Orphan orphan);
    static void discard(const Orphan& orphan);

private:
    void write();

    Session& m_session;
    Storage& m_storage;
    QString m_record;
    QLockFile m_lock;
    QTimer m_timer;
    Background m_background{this};
};

}  // namespace lucida::editor
