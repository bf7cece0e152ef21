#include "preview/thumbnails.h"

#include "preview/pictures.h"
#include "view/cameras.h"

#include <lucida/scene/resolve.h>

#include <QDeadlineTimer>
#include <QFile>

#include <algorithm>

namespace lucida::editor {

Thumbnails::Thumbnails(Registry& registry, QSize size, int samples)
    : m_builder(registry), m_size(size), m_samples(samples) {
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &Thumbnails::start_next);
}

Thumbnails::~Thumbnails() { m_stop.request_stop(); }

QImage Thumbnails::picture(const QString& key, const NodePtr& subject, Source source) {
    const auto [place, fresh] = m_entries.try_emplace(key);
    Entry& entry = place->second;
    if (fresh || entry.subject != subject) {
        entry.subject = subject;
        entry.order = std::move(source);
        if (!m_queue.contains(key)) m_queue << key;
        if (!m_pause.isActive()) m_pause.start(0);
    }
    return entry.picture;
}

void Thumbnails::yield() {
    std::exchange(m_stop, {}).request_stop();
    m_pause.start(500);
}

void Thumbnails::clear() {
    yield();
    m_entries.clear();
    m_queue.clear();
    emit finished();
}

void Thumbnails::start_next() {
    if (m_busy || m_queue.empty() || m_pause.isActive()) return;
    m_busy = true;
    const QString key = m_queue.front();
    const std::stop_token stop = m_stop.get_token();
    m_background.run(
        [this, stop, source = m_entries.at(key).order] {
            try {
                const std::shared_ptr<const Scene> scene = m_builder.build(source());
                Render render(scene, {.samples = m_samples,
                                      .camera_node = with_preview_film(*Render(scene).camera(), m_size),
                                      .preview = true});
                // A slow scene gets fewer samples, so as not to hold up the others.
                std::stop_source enough;
                const std::stop_callback forward(stop, [&] { enough.request_stop(); });
                const QDeadlineTimer deadline(500);
                render.run(enough.get_token(), [&](const Progress& progress) {
                    if (progress.samples > 0 && deadline.hasExpired()) enough.request_stop();
                });
                return to_qimage(flattened(render.image(), 0), {});
            } catch (const std::exception&) {
                // The viewport reports what is wrong; here an empty tile says enough.
                return QImage();
            }
        },
        [this, key, stop, subject = m_entries.at(key).subject](const QImage& picture) {
            m_busy = false;
            if (const auto entry = m_entries.find(key); entry != m_entries.end() && !stop.stop_requested()) {
                entry->second.picture = picture;
                if (entry->second.subject == subject) m_queue.removeOne(key);
                emit finished();
            }
            start_next();
        });
}

ResolvedScene material_stage(const NodePtr& material, std::vector<std::filesystem::path> search_path) {
    Document stage = Document::from_text(resource_text("stage.xml"));
    ResolvedScene scene = resolve(stage);
    auto ball = std::make_shared<Node>(*scene.objects.back());
    ball->properties.push_back({"", material});
    scene.objects.back() = ball;
    scene.search_path = std::move(search_path);
    return scene;
}

std::string resource_text(const QString& name) {
    QFile file(":/resources/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

}  // namespace lucida::editor
