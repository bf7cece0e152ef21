/// What `lucida render` was asked to do.
#pragma once

#include "render/reporter.h"
#include "scene_arguments.h"

#include <lucida/render/render.h>

namespace lucida::cli {

/// Where an image goes, and how it is finished. `lucida merge` takes these too.
struct OutputSettings {
    std::filesystem::path file;
    Display display;

    void declare(Arguments& arguments);
};

struct RenderSettings {
    SceneArguments source;
    std::vector<std::filesystem::path> plugin_folders;
    OutputSettings output;
    RenderOptions options;
    int threads = 0;
    ProgressStyle progress = default_progress_style();
    bool statistics = false;

    void declare(Arguments& arguments);
};

}  // namespace lucida::cli
