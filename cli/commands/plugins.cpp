#include "command.h"

#include <lucida/plugin/parameter_text.h>
#include <lucida/plugin/registry.h>
#include <lucida/scene/error.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lucida::cli {
namespace {

using Json = nlohmann::ordered_json;

/// The plugin's own, then those that core reads for its kind.
std::vector<Parameter> parameters_of(const Declaration& declaration) {
    std::vector<Parameter> parameters = declaration.parameters;
    for (const Parameter& common : common_parameters(declaration.kind)) {
        if (declaration.find(common.name) == nullptr) parameters.push_back(common);
    }
    return parameters;
}

/// The double that prints as the float does: 0.1, not 0.10000000149.
Json short_number(double value) {
    return is_finite(static_cast<float>(value)) ? Json::parse(fmt::format("{}", static_cast<float>(value))) : Json();
}

Json default_of(const Parameter& parameter) {
    using enum ParameterType;
    const auto& [x, y, z] = parameter.default_numbers;
    if (parameter.is_required) return {};
    switch (parameter.type) {
        case flag:
            return x != 0;
        case integer:
            return static_cast<int>(x);
        case number:
            return short_number(x);
        case color:
        case point:
        case vector:
            return {short_number(x), short_number(y), short_number(z)};
        case text:
        case choice:
            return parameter.default_text;
        default:
            return {};
    }
}

Json json_of(const Parameter& parameter) {
    Json json{{"name", parameter.name},
              {"type", tags_for(parameter).front()},
              {"tags", tags_for(parameter)},
              {"required", parameter.is_required},
              {"default", default_of(parameter)},
              {"min", short_number(parameter.low)},
              {"max", short_number(parameter.high)},
              {"help", parameter.help}};
    if (!parameter.choices.empty()) json["choices"] = parameter.choices;
    if (!parameter.fallback.empty()) json["defaults_to"] = parameter.fallback;
    for (const NamedNumber& named : parameter.names) json["names"][std::string(named.name)] = short_number(named.value);
    return json;
}

void print_json(const std::vector<const Plugin*>& plugins) {
    Json list = Json::array();
    for (const Plugin* plugin : plugins) {
        const Declaration& declaration = plugin->declaration;
        Json parameters = Json::array();
        for (const Parameter& parameter : parameters_of(declaration)) parameters.push_back(json_of(parameter));
        list.push_back({{"tag", tag_of(declaration.kind)},
                        {"type", declaration.type},
                        {"summary", declaration.summary},
                        {"library", plugin->library.string()},
                        {"parameters", parameters}});
    }
    fmt::print("{}\n", list.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_list(const std::vector<const Plugin*>& plugins) {
    std::string_view heading;
    for (const Plugin* plugin : plugins) {
        const Declaration& declaration = plugin->declaration;
        if (heading != tag_of(declaration.kind)) fmt::print("{}\n", heading = tag_of(declaration.kind));
        fmt::print("  {:18} {}\n", declaration.type, declaration.summary);
    }
}

void print_details(const Plugin& plugin) {
    const Declaration& declaration = plugin.declaration;
    fmt::print("<{} type=\"{}\">\n{}\n{}\n\n", tag_of(declaration.kind), declaration.type, declaration.summary,
               plugin.library.string());
    for (const Parameter& parameter : parameters_of(declaration)) {
        std::string facts = type_text(parameter);
        if (const std::string value = default_text(parameter); !value.empty()) {
            facts += (parameter.is_required ? "; " : "; default ") + value;
        }
        if (const std::string range = range_text(parameter); !range.empty()) facts += "; " + range;
        fmt::print("  {} ({})\n      {}\n", parameter.name, facts, parameter.help);
    }
}

struct Plugins {
    std::string wanted;
    bool as_json = false;
    std::vector<std::filesystem::path> folders;

    void declare(Arguments& arguments) {
        arguments.add("TYPE", "", "Show one plugin's parameters, or list the plugins of one tag, such as bsdf",
                      into(wanted));
        arguments.flag("--json", as_json, "Print every declaration as JSON");
        arguments.plugin_folders(folders);
    }

    /// Opens only the libraries that were asked for.
    std::vector<const Plugin*> select(Registry& registry) const {
        std::vector<const Plugin*> plugins;
        std::vector<std::string> names(kind_tags.begin(), kind_tags.end());
        for (std::size_t index = 0; index < kind_tags.size(); ++index) {
            const auto kind = static_cast<Kind>(index);
            for (const std::string& type : registry.types(kind)) {
                names.push_back(type);
                if (!wanted.empty() && wanted != tag_of(kind) && wanted != type) continue;
                try {
                    plugins.push_back(&registry.get(kind, type));
                } catch (const PluginError& error) {
                    if (wanted == type) throw;
                    warn(error.what());
                }
            }
        }
        if (!wanted.empty() && std::ranges::count(names, wanted) == 0) {
            const std::vector<std::string_view> valid(names.begin(), names.end());
            throw std::runtime_error(
                fmt::format(R"(no plugin or tag is named "{}"{})", wanted, suggestion(wanted, valid)));
        }
        return plugins;
    }

    int run() const {
        Registry registry(folders);
        for (const std::string& warning : registry.warnings()) warn(warning);
        const std::vector<const Plugin*> plugins = select(registry);
        if (as_json) {
            print_json(plugins);
        } else if (wanted.empty() || std::ranges::count(kind_tags, wanted) > 0) {
            print_list(plugins);
        } else {
            for (const Plugin* plugin : plugins) {
                if (plugin != plugins.front()) fmt::print("\n");
                print_details(*plugin);
            }
        }
        return 0;
    }
};

const Listed<Plugins> listed{"plugins", "List the plugins, or show one's parameters"};

}  // namespace
}  // namespace lucida::cli
