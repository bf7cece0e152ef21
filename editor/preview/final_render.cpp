#include "preview/final_render.h"

#include "model/convert.h"
#include "preview/pictures.h"

#include <lucida/render/denoise.h>

#include <QCoreApplication>
#include <QRegularExpression>

namespace lucida::editor {
namespace {

QString shell_word(QString word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./,:=+-]+\z)");
    return plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', "'\\''") + '\'';
}

}  // namespace

QString command_line(const std::filesystem::path& scene, const RenderOptions& options, const Display& display) {
    const bool graded = display.exposure != 0 || display.tone_map != ToneMap::clip;
    QStringList words{QCoreApplication::applicationDirPath() + "/lucida", "render", qt_path(scene), "-o",
                      qt_path(std::filesystem::path(scene).replace_extension(graded ? ".png" : ".exr"))};
    if (!options.camera.empty()) words << "--camera=" + qt(options.camera);
    if (options.samples) words << "--spp" << QString::number(*options.samples);
    if (options.size) words << "--size" << QString("%1x%2").arg(options.size->width).arg(options.size->height);
    if (const auto& crop = options.crop)
        words << "--crop" << QString("%1,%2,%3,%4").arg(crop->x).arg(crop->y).arg(crop->width).arg(crop->height);
    if (display.exposure != 0) words << "--exposure=" + QString::number(display.exposure, 'g', 9);
    if (display.tone_map != ToneMap::clip)
        words << "--tone-map" << (display.tone_map == ToneMap::filmic ? "filmic" : "reinhard");
    if (options.for_denoising) words << "--denoise";
    if (options.device == Device::cuda) words << "--device" << "cuda";
    for (QString& word : words) word = shell_word(word);
    return words.join(' ');
}

FinalRender::FinalRender(Registry& registry, SceneBuilder& builder) : m_registry(registry), m_builder(builder) {
    m_tick.setInterval(400);
    connect(&m_tick, &QTimer::timeout, this, [this] {
        emit progressed();
        if (!m_developing) develop();
    });
}

FinalRender::~FinalRender() { cancel(); }

void FinalRender::start(std::shared_ptr<const ResolvedScene> source, const RenderOptions& options) {
    if (m_running) return;
    m_running = true;
    m_fraction = 0;
    m_stop = {};
    m_clock.start();
    m_tick.start();
    emit progressed();
    m_tracer.run(
        [this, source = std::move(source), options, stop = m_stop.get_token()] { return work(*source, options, stop); },
        [this](const QString& failure) {
            m_seconds = seconds();
            m_running = false;
            m_tick.stop();
            if (!failure.isEmpty()) emit failed(failure);
            emit progressed();
            develop();
        });
}

QString FinalRender::work(const ResolvedScene& source, const RenderOptions& options, const std::stop_token& stop) {
    QString failure;
    std::shared_ptr<const Image> image;
    try {
        const auto render = std::make_shared<Render>(m_builder.build(source), options);
        {
            const std::scoped_lock lock(m_mutex);
            m_render = render;
            m_latest = {.film = {render->size().width, render->size().height},
                        .corner = {render->crop().x, render->crop().y}};
        }
        m_loading_seconds = static_cast<double>(m_clock.elapsed()) / 1000;
        if (render->run(stop, [this](const Progress& progress) { m_fraction = progress.fraction; })) m_fraction = 1;
        // Kept as it is, should the denoiser fail or be stopped.
        Image picture = render->image();
        image = std::make_shared<const Image>(picture);
        if (options.for_denoising && m_fraction == 1 && denoise(m_registry, picture, DenoiseQuality::best, stop)) {
            image = std::make_shared<const Image>(std::move(picture));
        }
    } catch (const std::exception& error) {
        failure = qt(error.what());
    }
    const std::scoped_lock lock(m_mutex);
    m_render.reset();
    if (image) m_latest.image = image;
    return failure;
}

void FinalRender::set_display(const Display& display) {
    m_display = display;
    develop();
}

void FinalRender::develop() {
    m_outdated = std::exchange(m_developing, true);
    if (m_outdated) return;
    m_darkroom.run(
        [this, display = m_display] {
            std::unique_lock lock(m_mutex);
            Result result = m_latest;
            const std::shared_ptr<const Render> render = m_render;
            lock.unlock();
            if (render) result.image = std::make_shared<const Image>(render->image());
            if (result.image) result.picture = to_qimage(*result.image, display);
            return result;
        },
        [this](Result result) {
            m_developing = false;
            m_result = std::move(result);
            emit result_changed();
            if (m_outdated) return develop();
            if (!m_running) emit finished();
        });
}

void FinalRender::save(const std::filesystem::path& file) {
    if (!m_result.image) return;
    m_darkroom.run(
        [this, file, image = m_result.image, display = m_display]() -> QString {
            try {
                write_image(m_registry, file, *image, display);
                return {};
            } catch (const std::exception& error) {
                return qt(error.what());
            }
        },
        [this, file](const QString& failure) { failure.isEmpty() ? emit saved(qt_path(file)) : emit failed(failure); });
}

}  // namespace lucida::editor
