/// The viewport's picture, traced on a thread of its own: coarse at once, then finer until the next request.
#pragma once

#include "preview/pictures.h"
#include "preview/tolerant_builder.h"

#include <QThreadPool>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace lucida::editor {

struct ViewRequest {
    std::shared_ptr<const ResolvedScene> source{};
    Lens lens{};
    Vec3 target{};
    NodePtr camera{};  ///< The scene's camera that is looked through, or null.
    QSize size{};      ///< In device pixels. Empty pauses tracing.
    bool headlight = false;
    bool grid = false;
    bool denoise = false;
    Device device = Device::cpu;
    /// These count up when another scene is opened, and when files or plugins have changed.
    int document = 0;
    int reloads = 0;

    friend bool operator==(const ViewRequest&, const ViewRequest&) = default;
};

struct ViewFrame {
    int request = 0;  ///< The number of the request that it answers.
    int document = 0;
    Lens lens{};
    Vec3 target{};
    QImage picture{};
    std::shared_ptr<const Surfaces> surfaces{};
    std::shared_ptr<const Scene> scene{};
    std::shared_ptr<const Render> render{};
    int samples = 0;  ///< Zero while the picture is smaller than asked for.
};

class LiveRender : public QObject {
    Q_OBJECT

public:
    static constexpr int most_samples = 256;

    LiveRender(Registry& registry, SceneBuilder& builder);
    ~LiveRender() override;

    /// Returns the request's number. Of those that come while it is busy, only the last is served.
    int request(ViewRequest wanted);

Q_SIGNALS:
    void frame_ready(const lucida::editor::ViewFrame& frame);
    /// Once for each scene that was built or refused.
    void built(const std::vector<lucida::editor::Problem>& problems, const std::vector<std::string>& warnings);

private:
    struct Job {
        ViewRequest view;
        int number = 0;
        std::stop_token stop;
    };

    void serve(const std::stop_token& closing);
    void update_scene(const Job& job);
    void trace(const Job& job, const std::stop_token& closing);
    /// False if it was stopped.
    bool trace_at(const Job& job, QSize size, int samples, const std::stop_token& stop);
    /// False if a request came meanwhile.
    static bool rest(std::chrono::milliseconds time, const std::stop_token& stop);
    void merge_loose_shapes();
    void publish(ViewFrame frame);
    void report(std::vector<Problem> problems);

    Registry& m_registry;
    SceneBuilder& m_builder;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::optional<Job> m_next;
    std::stop_source m_stop;
    ViewRequest m_requested;
    int m_requests = 0;
    std::optional<ViewFrame> m_unseen;
    std::shared_ptr<const Scene> m_merged;  ///< Kept alive so that the builder starts from its tree.
    std::atomic<bool> m_merging = false;

    // The tracing thread's own.
    TolerantBuilder m_tolerant;
    ViewRequest m_built_for;
    std::shared_ptr<const Scene> m_scene;
    double m_seconds_a_pixel = 1;

    QThreadPool m_merger;
    std::jthread m_thread;
};

}  // namespace lucida::editor
