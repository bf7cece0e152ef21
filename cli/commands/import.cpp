#include "command.h"

#include <lucida/image_format.h>
#include <lucida/render/output_file.h>
#include <lucida/scene/import.h>
#include <lucida/scene/write_xml.h>

#include <fstream>

namespace lucida::cli {
namespace {

struct Import {
    std::filesystem::path model;
    std::filesystem::path output;
    std::vector<std::filesystem::path> plugin_folders;

    void declare(Arguments& arguments) {
        arguments.add("MODEL", "", "A glTF, GLB, OBJ, FBX, PLY or STL file", into(model), Count::required);
        const auto scene_file = [this](const std::string& name) {
            output = name;
            if (extension_of(output) != "xml") throw UsageError("a name that ends with .xml");
        };
        arguments.add("-o,--output", "XML", "The scene to write; meshes and images go into NAME_assets beside it",
                      scene_file, Count::required);
        arguments.plugin_folders(plugin_folders);
    }

    int run() const {
        check_replaceable(output);
        Registry registry(plugin_folders);
        warn_about(registry);
        const ResolvedScene scene = import_model(registry, model, output);
        for (const std::string& warning : scene.warnings) warn(warning);
        replace_file(output, [&](const std::filesystem::path& draft) {
            write_stream(draft, [&](std::ofstream& stream) { stream << to_xml(scene); });
        });
        return 0;
    }
};

const Listed<Import> listed{"import", "Turn a model into a scene, with its materials, cameras and lights"};

}  // namespace
}  // namespace lucida::cli
