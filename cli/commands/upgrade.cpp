#include "scene_arguments.h"

#include <lucida/render/output_file.h>
#include <lucida/scene/write_xml.h>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

/// File names stay as they were written, so the new file needs `<path>` elements that lead back to them.
std::string paths_from(const fs::path& destination, const ResolvedScene& scene) {
    std::vector<fs::path> folders = scene.search_path;
    for (const NodePtr& object : scene.objects) {
        if (object->origin.file) folders.push_back(object->origin.file->parent_path());
    }
    std::vector<fs::path> seen{fs::weakly_canonical(destination)};
    std::string elements;
    for (const fs::path& written : folders) {
        const fs::path folder = fs::weakly_canonical(fs::current_path() / written / ".");
        if (std::ranges::count(seen, folder) > 0) continue;
        seen.push_back(folder);
        // The last to be listed is searched first.
        const std::string way = folder.lexically_relative(seen.front()).string();
        elements.insert(0, fmt::format("    <path value=\"{}\"/>\n", escaped(way)));
    }
    return elements;
}

struct Upgrade {
    SceneArguments source;
    fs::path output;

    void declare(Arguments& arguments) {
        source.declare(arguments);
        arguments.add("-o,--output", "XML", "The file to write", into(output), Count::required);
    }

    int run() const {
        const ResolvedScene scene = source.resolve();
        for (const std::string& warning : scene.warnings) warn(warning);
        std::string xml = to_xml(scene);
        xml.insert(xml.find('\n') + 1, paths_from(fs::absolute(output).parent_path(), scene));
        replace_file(
            output, [&](const fs::path& draft) { write_stream(draft, [&](std::ofstream& stream) { stream << xml; }); });
        return 0;
    }
};

const Listed<Upgrade> listed{"upgrade", "Write a scene of any version as one file in today's format"};

}  // namespace
}  // namespace lucida::cli
