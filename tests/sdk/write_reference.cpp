/// Writes the plugin reference into the folder that the argument names.
#include <lucida/render/output_file.h>
#include <lucida/render/render.h>

#include <cstdio>
#include <fstream>

#include "checks/checks.h"
#include "checks/stage.h"
#include "reference.h"

namespace {

using namespace lucida;

void write_reference(const std::filesystem::path& folder) {
    Registry registry;
    for (const auto& page : reference::pages(registry)) {
        write_stream(folder / page.first, [&](std::ofstream& file) { file << page.second; });
    }

    std::filesystem::remove_all(folder / "thumbnails");
    std::filesystem::create_directory(folder / "thumbnails");
    const ResolvedScene examples = reference::examples(folder);
    SceneBuilder builder(registry);
    for (const Declaration* plugin : reference::documented(registry)) {
        const std::filesystem::path thumbnail = reference::thumbnail_of(*plugin);
        if (thumbnail.empty()) continue;
        NodePtr object = std::make_shared<Node>(checks::example_of(*plugin, examples));
        for (const NodePtr& stand_in : examples.objects) {
            if (stand_in->id == thumbnail.stem()) object = stand_in;
        }
        Render render(checks::staged(builder, object), {.samples = 64, .size = Size{96, 96}});
        render.run();
        write_image(registry, folder / thumbnail, render.image());
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw std::runtime_error("usage: write_reference FOLDER");
        write_reference(argv[1]);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
