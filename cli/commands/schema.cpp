#include "command.h"

#include <lucida/plugin/parameter_text.h>
#include <lucida/plugin/registry.h>

#include <fmt/core.h>
#include <tinyxml2.h>

#include <map>

namespace lucida::cli {
namespace {

/// Each allowed word, with its help.
using Words = std::map<std::string, std::string>;
using Names = std::initializer_list<const char*>;

/// The attributes of the tags that give a parameter its value, beside `name`.
const std::map<std::string_view, std::vector<const char*>> value_attributes{
    {"animation", {}},      {"blackbody", {"temperature", "scale"}},
    {"boolean", {"value"}}, {"float", {"value"}},
    {"integer", {"value"}}, {"point", {"value", "x", "y", "z"}},
    {"rgb", {"value"}},     {"spectrum", {"value", "filename", "type", "id"}},
    {"srgb", {"value"}},    {"string", {"value"}},
    {"transform", {}},      {"vector", {"value", "x", "y", "z"}}};

/// XSD 1.0, which is what editors read, cannot tie an element's content to its `type`. So a tag offers the
/// parameters of all its plugins, and each one's help says which plugins take it.
class Schema {
public:
    explicit Schema(std::vector<const Plugin*> all) : plugins(std::move(all)) {}

    void print() {
        out.PushDeclaration(R"(xml version="1.0" encoding="UTF-8")");
        element("xs:schema", {"xmlns:xs", "http://www.w3.org/2001/XMLSchema"}, [&] {
            element("xs:element", {"name", "scene"}, [&] {
                element("xs:complexType", {}, [&] {
                    any_of([&] { element("xs:group", {"ref", "objects"}); });
                    element("xs:attribute", {"name", "version", "use", "required"});
                });
            });
            shared_groups();
            for (std::size_t kind = 0; stands_in_scenes(static_cast<Kind>(kind)); ++kind)
                object(static_cast<Kind>(kind));
        });
    }

private:
    void element(const char* tag, Names attributes, const std::function<void()>& content = [] {}) {
        out.OpenElement(tag);
        for (const auto* pair = attributes.begin(); pair != attributes.end(); pair += 2)
            out.PushAttribute(pair[0], pair[1]);
        content();
        out.CloseElement();
    }

    void any_of(const std::function<void()>& content) {
        element("xs:choice", {"minOccurs", "0", "maxOccurs", "unbounded"}, content);
    }

    void attributes(const std::vector<const char*>& names) {
        for (const char* name : names) element("xs:attribute", {"name", name});
    }

    void declare(std::string_view tag, const std::function<void()>& content) {
        element("xs:element", {"name", std::string(tag).c_str()}, [&] { element("xs:complexType", {}, content); });
    }

    void leaf(std::string_view tag, Names names) {
        declare(tag, [&] { attributes(names); });
    }

    void text_type(const std::function<void()>& facets) {
        element("xs:simpleType", {}, [&] { element("xs:restriction", {"base", "xs:string"}, facets); });
    }

    void enumeration(const Words& words) {
        for (const auto& word : words) {
            element("xs:enumeration", {"value", word.first.c_str()}, [&] {
                element("xs:annotation", {},
                        [&] { element("xs:documentation", {}, [&] { out.PushText(word.second.c_str()); }); });
            });
        }
    }

    /// An attribute that holds one of `words`, or anything with a `$name` in it.
    void one_of(const char* name, const Words& words) {
        element("xs:attribute", {"name", name, "use", "required"}, [&] {
            element("xs:simpleType", {}, [&] {
                element("xs:union", {}, [&] {
                    if (!words.empty()) text_type([&] { enumeration(words); });
                    text_type([&] { element("xs:pattern", {"value", ".*[$].*"}); });
                });
            });
        });
    }

    void shared_groups() {
        element("xs:group", {"name", "objects"}, [&] {
            element("xs:choice", {}, [&] {
                for (std::size_t kind = 0; stands_in_scenes(static_cast<Kind>(kind)); ++kind) {
                    element("xs:element", {"ref", std::string(kind_tags[kind]).c_str()});
                }
                leaf("ref", {"id", "name"});
                leaf("alias", {"id", "as"});
                leaf("default", {"name", "value"});
                leaf("include", {"filename"});
                leaf("path", {"value"});
            });
        });
        element("xs:group", {"name", "steps"}, [&] {
            element("xs:choice", {}, [&] {
                leaf("translate", {"x", "y", "z", "value"});
                leaf("scale", {"x", "y", "z", "value"});
                leaf("rotate", {"x", "y", "z", "value", "angle"});
                leaf("matrix", {"value"});
                leaf("lookat", {"origin", "target", "up"});
            });
        });
    }

    void value_content(std::string_view tag) {
        if (tag == "transform") any_of([&] { element("xs:group", {"ref", "steps"}); });
        if (tag == "spectrum") any_of([&] { element("xs:any", {"processContents", "skip"}); });
        if (tag != "animation") return;
        any_of([&] {
            declare("transform", [&] {
                value_content("transform");
                attributes({"time"});
            });
        });
    }

    void object(Kind kind) {
        Words types;
        std::map<std::string_view, Words> names_by_tag;
        const auto offer = [&](std::string_view owner, std::span<const Parameter> parameters) {
            for (const Parameter& parameter : parameters) {
                for (const std::string_view tag : tags_for(parameter)) {
                    std::string& help = names_by_tag[tag][std::string(parameter.name)];
                    help += fmt::format("{}{}: {}", help.empty() ? "" : "\n", owner, parameter.help);
                }
            }
        };
        offer("any", common_parameters(kind));
        for (const Plugin* plugin : plugins) {
            if (plugin->declaration.kind != kind) continue;
            types.emplace(plugin->declaration.type, plugin->declaration.summary);
            offer(plugin->declaration.type, plugin->declaration.parameters);
        }

        const auto value = [&](std::string_view tag) {
            value_content(tag);
            one_of("name", names_by_tag[tag]);
            attributes(value_attributes.at(tag));
        };
        declare(tag_of(kind), [&] {
            any_of([&] {
                element("xs:group", {"ref", "objects"});
                for (const auto& entry : value_attributes) {
                    if (names_by_tag.contains(entry.first)) declare(entry.first, [&] { value(entry.first); });
                }
            });
            one_of("type", types);
            attributes({"id", "name", "hidden"});
        });
    }

    std::vector<const Plugin*> plugins;
    tinyxml2::XMLPrinter out{stdout};
};

struct PrintSchema {
    std::vector<std::filesystem::path> folders;

    void declare(Arguments& arguments) { arguments.plugin_folders(folders); }

    int run() const {
        Registry registry(folders);
        std::vector<std::string> problems;
        Schema schema(registry.all(&problems));
        for (const std::string& problem : problems) warn(problem);
        schema.print();
        return 0;
    }
};

const Listed<PrintSchema> listed{"schema", "Print an XML schema of scene files, for completion in text editors"};

}  // namespace
}  // namespace lucida::cli
