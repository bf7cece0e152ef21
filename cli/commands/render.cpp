#include "render/tile_dealer.h"

#include <lucida/render/denoise.h>

namespace lucida::cli {
namespace {

/// Those that this shard takes.
std::vector<int> frames_of(const FrameRange& range, const Shard& shard) {
    std::vector<int> frames;
    for (int frame = range.first; frame <= range.last; ++frame) {
        if (shard.takes(frame - range.first)) frames.push_back(frame);
    }
    return frames;
}

[[noreturn]] void exit_after(const Order& order) {
    exit_at_once(order.interruption.came() ? order.interruption.exit_status() : 0);
}

/// Rank 0's tasks run in a thread of their own, which must be told the count of threads again.
Crew::Worker threaded(const Order& order, Crew::Worker worker) {
    return [&order, worker = std::move(worker)](const std::string& task) {
        std::optional<std::string> result;
        with_threads(order.settings.threads, [&] { result = worker(task); });
        return result;
    };
}

/// An exception must not unwind the stack, which rank 0's worker may still be using.
[[noreturn]] void lead_and_exit(const Order& order, Crew& crew, const std::function<void()>& lead) {
    if (!crew.leads()) exit_after(order);
    try {
        lead();
        crew.dismiss();
    } catch (const std::exception& error) {
        report(error);
        exit_at_once(1);
    }
    exit_after(order);
}

std::string digest_of(const Job& job) {
    Fingerprint all = job.label.fingerprint;
    all["Lucida's version"] = LUCIDA_VERSION;
    all["samples"] = std::to_string(job.label.samples);
    return digest(all);
}

[[noreturn]] void share_image(const Order& order, Crew& crew, std::optional<int> frame) {
    Job job(order, frame);
    std::optional<Render> apart;
    Render& worker = crew.leads() ? apart.emplace(order.scene, job.options) : job.render;
    const auto work = [&](const std::string& task) { return render_tiles(worker, task, order.interruption.token()); };
    crew.enlist(threaded(order, work), digest_of(job));
    lead_and_exit(order, crew, [&] {
        TileDealer dealer(crew, job, thread_count());
        job.run(dealer);
    });
}

[[noreturn]] void share_frames(const Order& order, Crew& crew, const std::vector<int>& frames) {
    const auto work = [&](const std::string& task) -> std::optional<std::string> {
        if (Job(order, std::stoi(task)).run() == Ending::interrupted) return std::nullopt;
        return task;
    };
    crew.enlist(threaded(order, work), digest_of(Job(order, frames.front())));
    lead_and_exit(order, crew, [&] {
        order.interruption.defer();
        for (auto next = frames.begin(); next != frames.end() && !order.interruption.came();) {
            if (const auto rank = crew.idle_rank()) {
                crew.assign(*rank, std::to_string(*next++));
            } else {
                crew.collect();
            }
        }
    });
}

[[noreturn]] void render(const Order& order, Crew* crew) {
    const RenderSettings& settings = order.settings;
    if (!settings.frames) {
        if (crew != nullptr) share_image(order, *crew, std::nullopt);
        Job job(order, std::nullopt);
        exit_at_once(job.run() == Ending::interrupted ? order.interruption.exit_status() : 0);
    }
    const std::vector<int> frames = frames_of(*settings.frames, settings.shard.value_or(Shard{}));
    if (crew != nullptr && frames.size() > 1) share_frames(order, *crew, frames);
    if (crew != nullptr && frames.size() == 1) share_image(order, *crew, frames.front());
    if (crew != nullptr) crew->disband();
    for (const int frame : frames) {
        if (!order.interruption.came()) Job(order, frame).run();
    }
    exit_after(order);
}

struct RenderCommand {
    RenderSettings settings;

    void declare(Arguments& arguments) { settings.declare(arguments); }

    int run() {
        settings.complete();
        Interruption& interruption = Interruption::watch();
        Registry registry(settings.plugin_folders);
        std::optional<Crew> crew;
        if (Crew::is_launched()) crew.emplace(registry, interruption);
        const bool leads = !crew || crew->leads();
        if (leads) {
            warn_about(registry);
            settings.check_first_places(registry);
            if (settings.options.for_denoising && !settings.writes_part()) make_denoiser(registry);
        }
        require_device(settings.options.device);
        with_threads(settings.threads, [&] {
            const Stopwatch loading;
            SceneBuilder builder(registry);
            const auto scene = settings.source.load(registry, builder);
            if (leads) warn_about(*scene);
            // Now, because the files may have changed by the time that a signal calls for a checkpoint.
            const Fingerprint files = fingerprint_of(*scene);
            render({settings, registry, interruption, scene, files, loading.seconds()}, crew ? &*crew : nullptr);
        });
        return 0;
    }
};

const Listed<RenderCommand> listed{"render", "Render a scene to an image"};

}  // namespace
}  // namespace lucida::cli
