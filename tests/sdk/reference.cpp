#include "reference.h"

#include <lucida/plugin/parameter_text.h>
#include <lucida/scene/resolve.h>

#include <fmt/core.h>

namespace lucida::reference {
namespace {

/// In the order of Kind.
constexpr std::array<std::string_view, 12> titles{"Shapes", "Materials", "Cameras",         "Integrators",
                                                  "Lights", "Textures",  "Samplers",        "Filters",
                                                  "Films",  "Media",     "Phase functions", "Volumes"};

std::string markdown(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("|<*").find(letter) != std::string_view::npos) result += '\\';
        result += letter;
    }
    return result;
}

std::string table(std::span<const Parameter> parameters) {
    if (parameters.empty()) return "";
    std::string text = "\n| Parameter | Type | Default | Range | Meaning |\n|---|---|---|---|---|\n";
    for (const Parameter& p : parameters) {
        text += fmt::format("| `{}` | {} | {} | {} | {} |\n", p.name, type_text(p), markdown(default_text(p)),
                            markdown(range_text(p)), markdown(p.help));
    }
    return text;
}

std::string opening(Kind kind) {
    const std::span<const Parameter> common = common_parameters(kind);
    return fmt::format("# {}\n\nThe types of `<{}>`, from the [plugin reference](README.md).{}\n{}",
                       titles.at(static_cast<std::size_t>(kind)), tag_of(kind),
                       common.empty() ? "" : " Each takes these beside its own parameters:", table(common));
}

std::string section(const Declaration& plugin) {
    std::string text = fmt::format("\n## {}\n\n", plugin.type);
    if (const auto picture = thumbnail_of(plugin); !picture.empty()) {
        text += fmt::format("![{}]({})\n\n", plugin.type, picture.string());
    }
    return text + markdown(plugin.summary) + '\n' + table(plugin.parameters);
}

}  // namespace

std::vector<const Declaration*> documented(Registry& registry) {
    std::vector<const Declaration*> list;
    for (const Plugin* plugin : registry.all()) {
        const bool built_in = plugin->library.parent_path() == registry.folders().front();
        if (built_in && stands_in_scenes(plugin->declaration.kind)) list.push_back(&plugin->declaration);
    }
    return list;
}

std::map<std::string, std::string> pages(Registry& registry) {
    std::map<std::string, std::string> result;
    std::string& index = result["README.md"] = R"(# Plugin reference

`cmake --build build --target reference` writes these pages from the plugins' own declarations, and renders the
thumbnails with the parameters in [examples.xml](examples.xml). `lucida plugins TYPE` prints the same facts.
)";
    for (const Declaration* plugin : documented(registry)) {
        const std::string name = fmt::format("{}.md", tag_of(plugin->kind));
        if (result.try_emplace(name, opening(plugin->kind)).second) {
            index += fmt::format("\n## [{}]({})\n\n| Type | |\n|---|---|\n",
                                 titles.at(static_cast<std::size_t>(plugin->kind)), name);
        }
        index += fmt::format("| [`{0}`]({1}#{0}) | {2} |\n", plugin->type, name, markdown(plugin->summary));
        result[name] += section(*plugin);
    }
    return result;
}

std::filesystem::path thumbnail_of(const Declaration& declaration) {
    if (declaration.kind > Kind::texture) return {};
    return fmt::format("thumbnails/{}_{}.jpg", tag_of(declaration.kind), declaration.type);
}

ResolvedScene examples(const std::filesystem::path& folder) {
    Document document = Document::open(folder / "examples.xml");
    return resolve(document);
}

}  // namespace lucida::reference
