/// The session's files on disk: opening, saving, and noticing when another program changes them.
#pragma once

#include "model/background.h"
#include "model/session.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace lucida::editor {

/// A file's path and the text that it should have.
using Draft = std::pair<std::filesystem::path, std::string>;

/// Replaces the file only by a complete one. Throws Refusal.
void write_atomically(const std::filesystem::path& file, std::string_view bytes);

class Storage : public QObject {
    Q_OBJECT

public:
    explicit Storage(Session& session);

    /// These read in the background, and end with `Session::opened` or `failed`.
    void open(const std::filesystem::path& file);
    /// A scene that has no file of its own yet; `file` says where its assets are.
    void open_untitled(const std::filesystem::path& file, std::function<std::string()> text);
    /// Unsaved work on top of what is on disk. The main file comes first.
    void restore(std::vector<Draft> drafts, bool untitled);

    /// These throw Refusal. Included files are saved where they are.
    void save();
    void save_as(const std::filesystem::path& file);
    /// Takes what is on disk, as a step that can be undone.
    void reload();

    const std::filesystem::path& path() const { return *m_session.document().files()[0].path; }
    bool untitled() const { return m_untitled; }
    bool loading() const { return m_loading > 0; }
    bool modified(std::size_t file) const;
    bool modified() const;

Q_SIGNALS:
    void state_changed();
    void failed(const QString& message);
    /// A file changed on disk while there are unsaved edits.
    void conflicted(const QString& file);

private:
    struct Loaded {
        OpenScene scene;
        std::vector<std::string> on_disk{};
    };

    void load(std::function<Loaded()> read, bool untitled);
    void track_files();
    void check_disk();
    Change rebased(const std::filesystem::path& folder) const;

    Session& m_session;
    std::vector<std::string> m_on_disk;  ///< By file, as last read or written.
    bool m_untitled = true;
    int m_loading = 0;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
    Background m_background{this};
};

}  // namespace lucida::editor
