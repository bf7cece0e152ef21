#include "command.h"

#include <lucida/plugin/registry.h>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

/// Pairs of a marker and what stands for it.
using Filling = std::map<std::string, std::string>;

/// In one pass, so that nothing in a value is taken for a marker.
std::string filled(const std::string& scaffold, const Filling& filling) {
    static const std::map<std::string, std::string_view> scaffolds{
#include "scaffolds.inc"
    };
    std::string result;
    for (std::string_view rest = scaffolds.at(scaffold); !rest.empty();) {
        const auto entry = std::ranges::find_if(filling, [&](const auto& e) { return rest.starts_with(e.first); });
        result += entry == filling.end() ? rest.substr(0, 1) : entry->second;
        rest.remove_prefix(entry == filling.end() ? 1 : entry->first.size());
    }
    return result;
}

/// "red_velvet" gives "RedVelvet".
std::string camel_case(std::string_view name) {
    std::string result;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (name[i] != '_') result += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
    }
    return result;
}

std::string escaped_for_cmake(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("\\\"$;").find(letter) != std::string_view::npos) result += '\\';
        result += letter;
    }
    return result;
}

struct PluginNew {
    Kind kind = Kind::material;
    std::string kind_name;
    std::string name;

    void declare(Arguments& arguments) {
        const auto read_kind = [this](const std::string& text) {
            // In the order of Kind.
            kind =
                static_cast<Kind>(choice(text, {"primitive", "material", "camera", "integrator", "light", "texture"}));
            kind_name = text;
        };
        const auto read_name = [this](const std::string& text) {
            if (text.empty() || text.size() > 64 || text[0] < 'a' ||
                text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
                throw UsageError("up to 64 of a-z, 0-9 and _, beginning with a letter");
            }
            name = text;
        };
        arguments.add("KIND", "", "primitive, material, camera, integrator, light or texture", read_kind,
                      Count::required);
        arguments.add("NAME", "", "Its type in scene files, and the folder to make", read_name, Count::required);
    }

    std::string scene() const {
        const auto type_for = [this](Kind slot, const char* usual) { return slot == kind ? name : usual; };
        std::string material = fmt::format(R"(<bsdf type="{}"/>)", type_for(Kind::material, "plastic"));
        if (kind == Kind::texture) {
            material = fmt::format(R"(<bsdf type="diffuse">
            <texture type="{}" name="reflectance"/>
        </bsdf>)",
                                   name);
        }
        return filled("scene.xml.in", {{"@integrator@", type_for(Kind::integrator, "path")},
                                       {"@camera@", type_for(Kind::camera, "perspective")},
                                       {"@light@", type_for(Kind::light, "point")},
                                       {"@primitive@", type_for(Kind::primitive, "sphere")},
                                       {"@material@", material}});
    }

    int run() const {
        const Registry registry;
        if (std::ranges::count(registry.types(kind), name) > 0) {
            throw std::runtime_error(fmt::format(R"(there is a {} named "{}" already)", kind_name, name));
        }
        const std::string library = fmt::format("{}_{}", tag_of(kind), name);
        const fs::path package = registry.folders().front().parent_path() / "cmake/Lucida";
        const std::map<std::string, std::string> files{
            {name + ".cpp", filled(kind_name + ".cpp", {{"Example", camel_case(name + '_' + kind_name)},
                                                        {R"("example")", '"' + name + '"'}})},
            {"CMakeLists.txt",
             filled("CMakeLists.txt.in",
                    {{"@library@", library}, {"@name@", name}, {"@package@", escaped_for_cmake(package.string())}})},
            {"scene.xml", scene()}};

        if (fs::exists(fs::symlink_status(name)) || !fs::create_directory(name)) {
            throw std::runtime_error(name + " exists already");
        }
        for (const auto& [file, text] : files) {
            if (!(std::ofstream(fs::path(name) / file) << text << std::flush)) {
                const std::error_code cause(errno, std::generic_category());
                fs::remove_all(name);
                throw std::system_error(cause, fmt::format("cannot write {}/{}", name, file));
            }
        }
        fmt::print(R"(Wrote {0}/{0}.cpp, with its CMakeLists.txt and scene.xml. Next:

    cmake -S {0} -B {0}/build && cmake --build {0}/build
    lucida render {0}/scene.xml --plugin-dir {0}/build -o {0}.png
    lucida plugin test {0}/build/{1}.so
)",
                   name, library);
        return 0;
    }
};

const Listed<PluginNew> listed{"plugin new", "Write a folder with a working plugin to start from"};

}  // namespace
}  // namespace lucida::cli
