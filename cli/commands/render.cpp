#include "render/settings.h"

#include <future>

namespace lucida::cli {
namespace {

struct RenderCommand {
    RenderSettings settings;

    void declare(Arguments& arguments) { settings.declare(arguments); }

    int run() {
        std::filesystem::path& file = settings.output.file;
        if (file.empty()) file = settings.source.file.filename().replace_extension(".exr");
        with_threads(settings.threads, [&] {
            const Stopwatch loading;
            Registry registry(settings.plugin_folders);
            warn_about(registry);
            check_image_output(registry, file);
            SceneBuilder builder(registry);
            const auto scene = settings.source.load(builder);
            Render render(scene, settings.options);
            const double load_seconds = loading.seconds();

            auto writer = std::async(std::launch::async, [&] { load_image_writer(registry, file); });
            Reporter reporter(settings.progress, file);
            reporter.start(render);
            render.run({}, [&](const Progress& progress) { reporter.advance(progress); });
            const Stopwatch writing;
            write_image(registry, file, render.image(), settings.output.display);
            reporter.end(Ending::complete, render.samples());
            if (settings.statistics) {
                reporter.print({load_seconds, writing.seconds(), scene->statistics(), render.statistics()});
            }
            exit_at_once(0);
        });
        return 0;
    }
};

const Listed<RenderCommand> listed{"render", "Render a scene to an image"};

}  // namespace
}  // namespace lucida::cli
