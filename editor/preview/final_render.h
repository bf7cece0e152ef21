/// A render of the scene as it was when it started, with the very bits that `lucida render` gives.
#pragma once

#include "model/background.h"

#include <lucida/render/render.h>

#include <QElapsedTimer>
#include <QImage>
#include <QTimer>

#include <atomic>
#include <mutex>

namespace lucida::editor {

/// For a POSIX shell.
QString command_line(const std::filesystem::path& scene, const RenderOptions& options, const Display& display);

class FinalRender : public QObject {
    Q_OBJECT

public:
    struct Result {
        std::shared_ptr<const Image> image{};
        QImage picture{};
        QSize film{};
        QPoint corner{};  ///< Of the image, on the film.
    };

    FinalRender(Registry& registry, SceneBuilder& builder);
    ~FinalRender() override;

    void start(std::shared_ptr<const ResolvedScene> source, const RenderOptions& options);
    /// Keeps the picture as far as it has come.
    void cancel() { m_stop.request_stop(); }
    void set_display(const Display& display);
    /// Ends with `saved` or `failed`.
    void save(const std::filesystem::path& file);

    bool running() const { return m_running; }
    double fraction() const { return m_fraction; }
    double seconds() const { return m_running ? static_cast<double>(m_clock.elapsed()) / 1000 : m_seconds; }
    /// From the pace of tracing, without the time that loading took.
    double seconds_left() const { return (seconds() - m_loading_seconds) * (1 - m_fraction) / m_fraction; }
    const Result& result() const { return m_result; }
    const Display& display() const { return m_display; }

Q_SIGNALS:
    void progressed();
    void result_changed();
    void finished();
    void saved(const QString& file);
    void failed(const QString& message);

private:
    QString work(const ResolvedScene& source, const RenderOptions& options, const std::stop_token& stop);
    /// Makes a new picture in the background, unless one is being made.
    void develop();

    Registry& m_registry;
    SceneBuilder& m_builder;
    std::mutex m_mutex;
    std::shared_ptr<const Render> m_render;  ///< While it runs.
    Result m_latest;                         ///< Without its picture; its image is set once the render has ended.
    std::atomic<double> m_fraction = 0;
    std::atomic<double> m_loading_seconds = 0;

    Result m_result;
    Display m_display;
    bool m_running = false;
    bool m_developing = false;
    bool m_outdated = false;
    double m_seconds = 0;
    std::stop_source m_stop;
    QElapsedTimer m_clock;
    QTimer m_tick;
    Background m_darkroom{this};
    Background m_tracer{this};
};

}  // namespace lucida::editor
