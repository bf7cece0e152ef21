/// What `lucida render` was asked to do.
#pragma once

#include "render/frames.h"
#include "render/reporter.h"
#include "scene_arguments.h"

namespace lucida::cli {

struct RenderSettings {
    SceneArguments source;
    std::vector<std::filesystem::path> plugin_folders;
    OutputSettings output;
    RenderOptions options;
    int threads = 0;
    ProgressStyle progress = default_progress_style();
    bool statistics = false;

    double time_limit = forever;
    std::filesystem::path checkpoint;
    std::optional<double> checkpoint_interval;
    std::optional<FrameRange> frames;
    double frames_a_second = 1;
    std::optional<Shard> shard;

    void declare(Arguments& arguments);
    /// Fills in defaults. Throws UsageError for options that do not go together.
    void complete();

    /// Shards of an animation take whole frames instead.
    bool writes_part() const { return shard && !frames; }
    RenderOptions options_for(std::optional<int> frame) const;
    /// What an image records of these settings.
    Metadata metadata() const;

    /// Throws unless both can be written. `saved` may be empty.
    void check_places(Registry& registry, const std::filesystem::path& image, const std::filesystem::path& saved) const;
    void check_first_places(Registry& registry) const;

private:
    void declare_stopping(Arguments& arguments);
    void declare_sharing(Arguments& arguments);
};

}  // namespace lucida::cli
