/// Small renders of materials and scenes, made one at a time as views ask for them.
#pragma once

#include "model/background.h"

#include <lucida/scene/scene.h>

#include <QImage>
#include <QTimer>

#include <stop_token>

namespace lucida::editor {

class Thumbnails : public QObject {
    Q_OBJECT

public:
    /// Called on another thread.
    using Source = std::function<ResolvedScene()>;

    Thumbnails(Registry& registry, QSize size, int samples);
    ~Thumbnails() override;

    /// The picture so far, which may be null or out of date; then a new one is ordered. A picture is out of date
    /// when its `subject` is another.
    QImage picture(const QString& key, const NodePtr& subject, Source source);
    /// Stands back for a while, so that an edit has all the cores.
    void yield();
    void clear();

Q_SIGNALS:
    void finished();

private:
    struct Entry {
        QImage picture;
        NodePtr subject;
        Source order;
    };

    void start_next();

    SceneBuilder m_builder;
    QSize m_size;
    int m_samples;
    std::map<QString, Entry> m_entries;
    QStringList m_queue;
    bool m_busy = false;
    std::stop_source m_stop;
    QTimer m_pause;
    Background m_background{this};
};

/// A ball of the material, on a checkered floor.
ResolvedScene material_stage(const NodePtr& material, std::vector<std::filesystem::path> search_path);
/// A file that is built into the editor.
std::string resource_text(const QString& name);

}  // namespace lucida::editor
