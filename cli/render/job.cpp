#include "render/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

const std::string job_field = "lucida:job";

class LocalEngine final : public Engine {
public:
    LocalEngine(Render& own, const Shard& shard) : render(own), share{shard.tiles_of(own.sums())} {}

    bool run(const std::stop_token& stop, const Report& report) override { return render.run(share, stop, report); }
    RenderStatistics statistics() const override { return render.statistics(); }

private:
    Render& render;
    Share share;
};

fs::path beside(fs::path file, std::string_view suffix) { return file += suffix; }

}  // namespace

Job::Job(const Order& shared, std::optional<int> frame_number)
    : options(shared.settings.options_for(frame_number)),
      render(shared.scene, options),
      label{render.fingerprint(), frame_number ? Shard{} : shared.settings.shard.value_or(Shard{}), render.samples()},
      order(shared),
      settings(shared.settings),
      frame(frame_number),
      output(frame ? numbered(settings.output.file, *frame) : settings.output.file),
      checkpoint(frame && !settings.checkpoint.empty() ? numbered(settings.checkpoint, *frame) : settings.checkpoint),
      reporter(settings.progress, output) {
    label.fingerprint.insert(order.fingerprint.begin(), order.fingerprint.end());
    describe();
}

Ending Job::run() {
    LocalEngine engine(render, label.shard);
    return run(engine);
}

Ending Job::run(Engine& engine) {
    if (frame && is_written()) {
        reporter.skip();
        return Ending::complete;
    }
    check_output();
    resume();
    // Any failure here comes up again when the image is written.
    const auto writer = std::async(std::launch::async, [&] {
        if (!settings.writes_part() || part_is_picture(output)) load_image_writer(order.registry, output);
    });
    order.interruption.defer();
    label.ending = render_until_stopped(engine);

    const Stopwatch writing;
    writer.wait();
    if (label.ending != Ending::interrupted) finish();
    if (label.ending == Ending::interrupted) save_interrupted();
    if (settings.statistics) {
        reporter.print({order.load_seconds, writing.seconds(), order.scene->statistics(), engine.statistics()});
    }
    return label.ending;
}

void Job::check_output() {
    if (frame) settings.check_places(order.registry, output, checkpoint);
    if (fs::exists(output)) {
        refuse_to_overwrite(output, settings.source.file);
        for (const fs::path& asset : order.scene->assets()) refuse_to_overwrite(output, asset);
    }
    const bool is_first = !frame || !settings.frames || *frame == settings.frames->first;
    if (is_first && !settings.writes_part() && has_layers(render.sums().layout) && !holds_layers(output)) {
        warn("the scene's extra outputs reach only .exr files");
    }
}

void Job::describe() {
    Metadata& metadata = render.sums().metadata;
    metadata.merge(settings.metadata());
    metadata["lucida:integrator"] = label.fingerprint.at("the integrator");
    metadata["lucida:sampler"] = label.fingerprint.at("the sampler");
    if (!frame) return;
    metadata["lucida:frame"] = std::to_string(*frame);
    metadata[job_field] = job_digest(LUCIDA_VERSION);
}

/// As that version of the program records it, so that an upgrade keeps the frames that are done.
std::string Job::job_digest(const std::string& version) const {
    Fingerprint job = label.fingerprint;
    job["Lucida's version"] = version;
    job.insert(settings.output.display.begin(), settings.output.display.end());
    job["samples"] = std::to_string(label.samples);
    return digest(job);
}

bool Job::is_written() const {
    if (!fs::exists(output)) return false;
    try {
        const Bitmap whole = read_bitmap(order.registry, output);
        if (whole.width != render.crop().width || whole.height != render.crop().height) return false;
        Metadata found = read_metadata(order.registry, output);
        // Some formats hold no metadata. An unfinished frame always has a checkpoint.
        if (found.empty()) return !fs::exists(checkpoint.empty() ? emergency_checkpoint() : checkpoint);
        Metadata own = render.sums().metadata;
        const bool had_its_time = found["lucida:status"] == name_of(Ending::time_limit) && checkpoint.empty() &&
                                  found["lucida:time_limit"] == own["lucida:time_limit"];
        return found[job_field] == job_digest(found["lucida:version"]) &&
               (found["lucida:status"] == name_of(Ending::complete) || had_its_time);
    } catch (const std::runtime_error&) {
        return false;
    }
}

void Job::resume() {
    const auto load = [&](const fs::path& file) {
        const CheckpointReader saved(file);
        const auto refuse = [&](std::string_view cause) {
            throw std::runtime_error(fmt::format("cannot resume from {}: {}", file.string(), cause));
        };
        if (const auto cause = difference(label.fingerprint, saved.label.fingerprint)) refuse(*cause);
        if (const Shard shard = saved.label.shard; shard != label.shard) {
            refuse(fmt::format("it holds shard {}/{}", shard.number, shard.count));
        }
        if (saved.most_samples > label.samples) {
            refuse(fmt::format("it already has {} samples, more than the {} asked for", saved.most_samples,
                               label.samples));
        }
        return saved;
    };
    if (!checkpoint.empty()) {
        if (fs::exists(checkpoint)) load(checkpoint).add_to(render.sums());
        return;
    }
    const fs::path left = beside(output, ".checkpoint");
    if (!fs::exists(left)) return;
    std::optional<CheckpointReader> saved;
    try {
        saved = load(left);
    } catch (const std::runtime_error& error) {
        if (frame) warn(fmt::format("{}; starting the frame afresh", error.what()));
        return;
    }
    if (frame) return saved->add_to(render.sums());
    warn(fmt::format("starting afresh; --checkpoint {} would go on from an interrupted render", left.string()));
}

Ending Job::render_until_stopped(Engine& engine) {
    constexpr double usual_interval = 60;
    const Stopwatch clock;
    double next_save = checkpoint.empty() ? forever : settings.checkpoint_interval.value_or(usual_interval);
    reporter.start(render, settings.time_limit);
    while (true) {
        std::stop_source pause;
        const std::stop_callback on_signal(order.interruption.token(), [&] { pause.request_stop(); });
        bool out_of_time = false;
        const bool done = engine.run(pause.get_token(), [&](const Progress& progress) {
            reporter.advance(progress);
            // An image with holes is of no use, so the time limit waits until each pixel has a sample.
            out_of_time = progress.samples > 0 && clock.seconds() >= settings.time_limit;
            if (out_of_time || clock.seconds() >= next_save) pause.request_stop();
        });
        if (done) return Ending::complete;
        if (order.interruption.came()) return Ending::interrupted;
        if (out_of_time) return Ending::time_limit;
        const Stopwatch saving;
        try_checkpoint(checkpoint);
        // However large the film or slow the disk, saving takes no more than a hundredth of the time.
        next_save =
            clock.seconds() + settings.checkpoint_interval.value_or(std::max(usual_interval, 100 * saving.seconds()));
    }
}

void Job::finish() {
    const bool saved = checkpoint.empty() || try_checkpoint(checkpoint);
    try {
        write_output();
    } catch (const std::exception&) {
        if (const fs::path file = emergency_checkpoint(); checkpoint.empty() && try_checkpoint(file)) {
            warn(fmt::format("the render is kept in {}, which `lucida merge` turns into an image", file.string()));
        }
        throw;
    }
    if (label.ending == Ending::interrupted) return;
    if (!saved) throw std::runtime_error("the image was written, but not the checkpoint");
    if (frame && checkpoint.empty()) fs::remove(emergency_checkpoint());
    if (frame && !checkpoint.empty() && !is_numbered(settings.checkpoint) && label.ending == Ending::complete) {
        fs::remove(checkpoint);
    }
}

void Job::save_interrupted() {
    if (render.sums().most_samples() == 0) return;
    const fs::path file = checkpoint.empty() ? emergency_checkpoint() : checkpoint;
    const bool saved = try_checkpoint(file);
    // Without its checkpoint, an unfinished frame might later pass for a finished one.
    if (saved || !frame) write_output();
    if (!saved) return;
    const std::string how = frame || !checkpoint.empty() ? "" : " with --checkpoint " + file.string();
    std::fprintf(stderr, "lucida: interrupted; to go on, run the same command%s\n", how.c_str());
}

bool Job::try_checkpoint(const fs::path& file) const {
    try {
        write_checkpoint(file, label, render.sums());
        return true;
    } catch (const std::exception& error) {
        warn(error.what());
        return false;
    }
}

void Job::write_output() {
    const Accumulation& sums = render.sums();
    if (settings.writes_part()) {
        write_part(order.registry, output, label, sums);
    } else if (!write_result(order.registry, output, sums, label.ending, order.interruption.token())) {
        label.ending = Ending::interrupted;
        return;
    }
    double samples = 0;
    double pixels = 0;
    for (const int index : label.shard.tiles_of(sums)) {
        samples += static_cast<double>(sums.tiles[index].samples) * sums.tiles[index].pixels();
        pixels += sums.tiles[index].pixels();
    }
    reporter.end(label.ending, static_cast<int>(std::lround(samples / std::max(pixels, 1.0))));
}

/// A frame's is always the same, so that the next run finds it. A single image's never replaces an earlier one.
fs::path Job::emergency_checkpoint() const {
    fs::path file = beside(output, ".checkpoint");
    for (int n = 2; !frame && fs::exists(file); ++n) file = beside(output, fmt::format(".{}.checkpoint", n));
    return file;
}

}  // namespace lucida::cli
