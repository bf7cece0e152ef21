/// Opening, saving and importing, with the questions that keep work from being lost.
#pragma once

#include "model/commands.h"
#include "model/recovery.h"

#include <QWidget>

namespace lucida::editor {

class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(QWidget& window, Session& session, Storage& storage, Commands& commands, Registry& registry);

    void new_scene(const QString& template_name);
    void ask_and_open();
    void open(const QString& file);
    /// As an untitled copy.
    void open_example(const QString& file);
    void ask_and_import();
    /// A scene is opened, a mesh or model added, and an image put on `target` or into the sky.
    void use(const QString& file, const NodePtr& target);
    /// These are false if the user declined, or it failed.
    bool save();
    bool save_as();
    bool may_discard();
    /// True if work from a crash is being restored.
    bool offer_recovery();

    std::filesystem::path pick(const Parameter& parameter);
    static QStringList recent_files();

Q_SIGNALS:
    void informed(const QString& message);
    /// An import has filled a scene that was empty.
    void filled();

private:
    bool attempt(const std::function<void()>& write);
    void import(const std::filesystem::path& file);
    void remember();
    void ask_to_reload(const QString& file);
    int ask(const QString& question, const QString& detail, int buttons, int preferred);
    QString folder() const;

    QWidget& m_window;
    Session& m_session;
    Storage& m_storage;
    Commands& m_commands;
    Registry& m_registry;
    Recovery m_recovery;
    bool m_asking = false;
    Background m_background{this};
};

}  // namespace lucida::editor
