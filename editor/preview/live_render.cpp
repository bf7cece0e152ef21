#include "preview/live_render.h"

#include "model/convert.h"
#include "model/factory.h"
#include "model/pose.h"
#include "view/cameras.h"

#include <lucida/render/denoise.h>

#include <QElapsedTimer>

#include <sys/resource.h>

#include <cmath>

namespace lucida::editor {
namespace {

using namespace std::chrono_literals;

constexpr Color empty_space{0.045F, 0.048F, 0.056F};
constexpr double fewest_pixels = 160 * 90;
/// What the first picture after a change may take, where the scene is light enough to give more than the fewest.
constexpr double first_picture_seconds = 0.018;

/// One lamp at the eye, which casts no shadow that the eye could see, in place of the scene's.
ResolvedScene with_headlight(ResolvedScene scene, Vec3 eye) {
    std::erase_if(scene.objects,
                  [](const NodePtr& node) { return node->kind == Kind::light || node->kind == Kind::integrator; });
    scene.objects.push_back(make_node(Kind::light, "classic", {{"position", wide(eye)}, {"intensity", Color(1)}}));
    scene.objects.push_back(make_node(Kind::integrator, "whitted", {{"background", empty_space}, {"shadows", false}}));
    return scene;
}

QSize scaled(QSize size, double factor) {
    return {static_cast<int>(std::ceil(size.width() * factor)), static_cast<int>(std::ceil(size.height() * factor))};
}

/// The camera that is looked through, as it last worked; null for the editor's own.
NodePtr scene_camera(const Scene& scene, const ViewRequest& view, QSize size) {
    if (!view.camera) return nullptr;
    for (const NodePtr& object : scene.source().objects) {
        if (object->origin.element == view.camera->origin.element) return with_preview_film(*object, size);
    }
    return nullptr;
}

/// A band of rows at a time, since a whole picture takes too long to wait for. Null if it was stopped.
std::shared_ptr<const Surfaces> find_surfaces(const std::shared_ptr<const Scene>& scene, const NodePtr& camera,
                                              const ViewRequest& view, QSize size, const std::stop_token& stop) {
    const int rows = std::max(1, 40'000 / size.width());
    Surfaces all{size, {}, view.grid ? QImage(size, QImage::Format_ARGB32_Premultiplied) : QImage()};
    all.objects.reserve(static_cast<std::size_t>(size.width()) * size.height());
    for (int top = 0; top < size.height(); top += rows) {
        if (stop.stop_requested()) return nullptr;
        const Render render(
            scene, {.crop = Region{0, top, size.width(), std::min(rows, size.height() - top)}, .camera_node = camera});
        const Surfaces band = surfaces_of(render, view.lens, view.target, view.grid);
        all.objects.insert(all.objects.end(), band.objects.begin(), band.objects.end());
        if (view.grid) std::copy_n(band.ground.constBits(), band.ground.sizeInBytes(), all.ground.scanLine(top));
    }
    return std::make_shared<const Surfaces>(std::move(all));
}

}  // namespace

LiveRender::LiveRender(Registry& registry, SceneBuilder& builder)
    : m_registry(registry),
      m_builder(builder),
      m_tolerant(builder),
      m_thread([this](const std::stop_token& closing) { serve(closing); }) {}

LiveRender::~LiveRender() {
    m_thread.request_stop();
    m_stop.request_stop();
}

int LiveRender::request(ViewRequest wanted) {
    const std::scoped_lock lock(m_mutex);
    if (wanted == m_requested) return m_requests;
    m_requested = wanted;
    std::exchange(m_stop, {}).request_stop();
    m_next = Job{std::move(wanted), ++m_requests, m_stop.get_token()};
    m_wake.notify_all();
    return m_requests;
}

void LiveRender::serve(const std::stop_token& closing) {
    while (!closing.stop_requested()) {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, closing, [this] { return m_next.has_value(); });
        const std::optional<Job> job = std::exchange(m_next, std::nullopt);
        lock.unlock();
        if (!job) return;
        try {
            update_scene(*job);
            if (m_scene && !job->view.size.isEmpty()) trace(*job, closing);
        } catch (const SceneError& error) {
            report({problem_of(error)});
        } catch (const std::exception& error) {
            report({{qt(error.what()), {}}});
        }
    }
}

void LiveRender::update_scene(const Job& job) {
    const ViewRequest& view = job.view;
    const ViewRequest last = std::exchange(m_built_for, view);
    if (view.document != last.document) {
        m_scene.reset();
        m_tolerant.forget();
        const std::scoped_lock lock(m_mutex);
        m_merged.reset();
    }
    if (view.reloads != last.reloads) m_tolerant.retry();
    const bool same_light = view.headlight == last.headlight && (!view.headlight || view.lens == last.lens);
    if (view.source == last.source && view.reloads == last.reloads && same_light) return;
    if (auto scene = view.headlight ? m_tolerant.build(with_headlight(*view.source, view.lens.pose.origin))
                                    : m_tolerant.build(*view.source)) {
        m_scene = std::move(scene);
    }
    report({});
}

void LiveRender::trace(const Job& job, const std::stop_token& closing) {
    const QSize size = job.view.size;
    const double pixels = static_cast<double>(size.width()) * size.height();
    const double first =
        std::min(1.0, std::sqrt(std::max(fewest_pixels, first_picture_seconds / m_seconds_a_pixel) / pixels));
    QElapsedTimer clock;
    clock.start();
    // The first is never given up, or a steady drag would show nothing.
    trace_at(job, scaled(size, first), 1, closing);
    m_seconds_a_pixel = static_cast<double>(clock.nsecsElapsed()) * 1e-9 / (pixels * first * first);
    if (!rest(40ms, job.stop)) return;
    if (first < 0.3 && !trace_at(job, scaled(size, 0.4), 2, job.stop)) return;
    if (m_scene->has_loose_shapes()) {
        if (!trace_at(job, size, 1, job.stop) || !rest(300ms, job.stop)) return;
        merge_loose_shapes();
    }
    trace_at(job, size, most_samples, job.stop);
}

bool LiveRender::trace_at(const Job& job, QSize size, int samples, const std::stop_token& stop) {
    const ViewRequest& view = job.view;
    NodePtr camera = scene_camera(*m_scene, view, size);
    const Color behind = camera ? Color(0) : empty_space;
    if (!camera) camera = camera_for(view.lens, size);
    const std::shared_ptr<const Surfaces> surfaces = find_surfaces(m_scene, camera, view, size, stop);
    if (!surfaces) return false;
    // The pictures of one sample are those that must come at once.
    const bool denoised = view.denoise && samples > 1;
    const auto render = std::make_shared<Render>(m_scene, RenderOptions{.samples = samples,
                                                                        .camera_node = camera,
                                                                        .preview = true,
                                                                        .for_denoising = denoised,
                                                                        .device = view.device});
    ViewFrame frame{.request = job.number,
                    .document = view.document,
                    .lens = view.lens,
                    .target = view.target,
                    .surfaces = surfaces,
                    .scene = m_scene,
                    .render = render};
    const auto show = [&](int samples_done) {
        Image image = render->image();
        if (denoised && !denoise(m_registry, image, DenoiseQuality::fast, stop)) return;
        if (stop.stop_requested()) return;
        frame.picture = to_qimage(flattened(image, behind), {});
        frame.samples = size == view.size ? samples_done : 0;
        publish(frame);
    };
    // The render is paused for each picture, at ever longer intervals since ever less changes.
    for (int shown = 0;;) {
        std::stop_source pause;
        const std::stop_callback forward(stop, [&] { pause.request_stop(); });
        int reached = shown;
        QElapsedTimer clock;
        clock.start();
        const bool finished = render->run(pause.get_token(), [&](const Progress& progress) {
            const bool due = denoised ? progress.samples >= 4 * std::max(shown, 1)
                                      : shown == 0 || clock.hasExpired(std::min(60 * shown, 1500));
            if (!progress.pass_ended || progress.samples <= shown || progress.samples == samples || !due) return;
            reached = progress.samples;
            pause.request_stop();
        });
        if (stop.stop_requested()) return false;
        show(shown = finished ? samples : reached);
        if (finished) return true;
    }
}

bool LiveRender::rest(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

void LiveRender::merge_loose_shapes() {
    if (m_merging.exchange(true)) return;
    m_merger.start([this, scene = m_scene] {
        std::shared_ptr<const Scene> whole;
        try {
            // On one thread, which gives way to the viewport's. On Linux a priority belongs to the calling thread
            // alone.
            setpriority(PRIO_PROCESS, 0, 10);
            with_threads(1, [&] { whole = m_builder.build(scene->source()); });
        } catch (const std::exception&) {
            // A file has gone since; the next edit reports it, and the loose shapes serve until then.
            whole = scene;
        }
        const std::scoped_lock lock(m_mutex);
        m_merged.swap(whole);
        m_merging = false;
    });
}

void LiveRender::publish(ViewFrame frame) {
    const std::scoped_lock lock(m_mutex);
    // One is under way already, and will find this frame in place of its own.
    if (std::exchange(m_unseen, std::move(frame))) return;
    QMetaObject::invokeMethod(
        this,
        [this] {
            std::unique_lock taking(m_mutex);
            const std::optional<ViewFrame> latest = std::exchange(m_unseen, std::nullopt);
            taking.unlock();
            if (latest) emit frame_ready(*latest);
        },
        Qt::QueuedConnection);
}

void LiveRender::report(std::vector<Problem> problems) {
    problems.insert(problems.begin(), m_tolerant.problems().begin(), m_tolerant.problems().end());
    QMetaObject::invokeMethod(
        this,
        [this, problems = std::move(problems), warnings = m_scene ? m_scene->warnings() : std::vector<std::string>()] {
            emit built(problems, warnings);
        },
        Qt::QueuedConnection);
}

}  // namespace lucida::editor
