#include "scene_arguments.h"

#include <lucida/render/render.h>

#include <fmt/core.h>

namespace lucida::cli {
namespace {

struct Check {
    SceneArguments source;
    std::vector<std::filesystem::path> plugin_folders;

    void declare(Arguments& arguments) {
        source.declare(arguments);
        arguments.plugin_folders(plugin_folders);
    }

    int run() const {
        Registry registry(plugin_folders);
        warn_about(registry);
        SceneBuilder builder(registry);
        const auto scene = source.load(registry, builder);
        warn_about(*scene);
        const Render render(scene);
        const SceneStatistics& counts = scene->statistics();
        fmt::print("{}: ok ({} x {} pixels, {} samples; triangles: {}, other primitives: {}, emitters: {})\n",
                   source.file.string(), render.size().width, render.size().height, render.samples(), counts.triangles,
                   counts.other_primitives, counts.emitters);
        return 0;
    }
};

const Listed<Check> listed{"check", "Load a scene and all its files, and report what is wrong"};

}  // namespace
}  // namespace lucida::cli
