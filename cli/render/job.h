/// One image from start to end: resuming, rendering, checkpoints, stopping and writing.
#pragma once

#include "render/interruption.h"
#include "render/settings.h"

namespace lucida::cli {

/// What all images of one command share.
struct Order {
    const RenderSettings& settings;
    Registry& registry;
    Interruption& interruption;
    std::shared_ptr<const Scene> scene{};
    Fingerprint fingerprint{};  ///< The scene's.
    double load_seconds = 0;
};

/// Whatever adds samples to a job's sums: this process, or a cluster.
class Engine {
public:
    using Report = std::function<void(const Progress&)>;

    virtual ~Engine() = default;
    /// As `Render::run`.
    virtual bool run(const std::stop_token& stop, const Report& report) = 0;
    virtual RenderStatistics statistics() const = 0;
};

class Job {
public:
    Job(const Order& shared, std::optional<int> frame_number);

    /// Renders on this machine.
    Ending run();
    /// Throws if the result cannot be written. A frame that is already there is left alone.
    Ending run(Engine& engine);

    RenderOptions options;
    Render render;
    CheckpointLabel label;

private:
    void check_output();
    void describe();
    std::string job_digest(const std::string& version) const;
    bool is_written() const;
    void resume();
    Ending render_until_stopped(Engine& engine);
    void finish();
    void save_interrupted();
    /// False, after a message, if it failed.
    bool try_checkpoint(const std::filesystem::path& file) const;
    void write_output();
    std::filesystem::path emergency_checkpoint() const;

    const Order& order;
    const RenderSettings& settings;
    std::optional<int> frame;
    std::filesystem::path output;
    std::filesystem::path checkpoint;  ///< Empty if none was asked for.
    Reporter reporter;
};

}  // namespace lucida::cli
