#include "model/catalog.h"

#include "model/convert.h"
#include "model/scene_index.h"

#include <QDir>

#include <algorithm>

namespace lucida::editor {
namespace {

bool takes(const Binding& binding, const Property& property, Kind kind) {
    const Parameter& parameter = *binding.parameter;
    const bool nests = holds_objects(parameter) || parameter.texture != TextureUse::none;
    const bool free = binding.properties.empty() || parameter.type == ParameterType::objects;
    return nests && free && parameter.nested == kind && (property.name.empty() || parameter.takes_any_name);
}

Color color_of(const Value& value, const Parameter& parameter, Color missing) {
    if (const auto* color = std::get_if<Color>(&value)) return *color;
    if (const auto* spectrum = std::get_if<Spectrum>(&value))
        return parameter.is_emission ? spectrum->emission : spectrum->reflectance;
    if (const auto* number = std::get_if<double>(&value)) return static_cast<float>(*number);
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<float>(*whole);
    return missing;
}

double number_of(const Value& value, const Parameter& parameter) {
    if (const auto* number = std::get_if<double>(&value)) return *number;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
    if (const auto* name = std::get_if<std::string>(&value)) {
        for (const NamedNumber& known : parameter.names) {
            if (qt(known.name).compare(qt(*name), Qt::CaseInsensitive) == 0) return known.value;
        }
    }
    const auto* color = std::get_if<Color>(&value);
    return color != nullptr ? luminance(*color) : parameter.default_numbers[0];
}

template <class T>
T either(const Value& value, const T& missing) {
    return std::holds_alternative<T>(value) ? std::get<T>(value) : missing;
}

}  // namespace

Catalog::Catalog(Registry& plugins) : registry(plugins) {
    // A linker writes in several steps, so wait for the last.
    m_settle.setSingleShot(true);
    m_settle.setInterval(300);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_settle, &QTimer::timeout, this, &Catalog::reload_changed);
    m_libraries = watch_libraries();
    m_background.run(
        [this] {
            std::vector<std::string> problems = registry.warnings();
            // Those that serve the program, such as image formats, can take long and are loaded when needed.
            for (auto kind = Kind{}; stands_in_scenes(kind); kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
                for (const std::string& type : registry.types(kind)) {
                    try {
                        registry.get(kind, type);
                    } catch (const PluginError& error) {
                        problems.emplace_back(error.what());
                    }
                }
            }
            return problems;
        },
        [this](const std::vector<std::string>& problems) {
            for (const std::string& problem : problems) emit warned(qt(problem));
        });
}

const Declaration* Catalog::find(Kind kind, std::string_view type) const {
    try {
        return &registry.get(kind, type).declaration;
    } catch (const PluginError&) {
        return nullptr;
    }
}

std::vector<Binding> Catalog::bind(const Node& node) const {
    std::vector<Binding> bindings;
    if (const Declaration* declaration = find(node.kind, node.type)) {
        for (const Parameter& parameter : declaration->parameters) bindings.push_back({&parameter});
        for (const Parameter& parameter : common_parameters(node.kind)) {
            if (declaration->find(parameter.name) == nullptr) bindings.push_back({&parameter});
        }
    }
    std::vector<const Property*> left;
    for (const Property& property : node.properties) {
        const auto named =
            std::ranges::find(bindings, property.name, [](const Binding& b) { return b.parameter->name; });
        (named != bindings.end() ? named->properties : left).push_back(&property);
    }
    Binding unknown;
    for (const Property* property : left) {
        const NodePtr child = nested(property);
        const auto slot =
            std::ranges::find_if(bindings, [&](const Binding& b) { return child && takes(b, *property, child->kind); });
        (slot != bindings.end() ? *slot : unknown).properties.push_back(property);
    }
    if (!unknown.properties.empty()) bindings.push_back(std::move(unknown));
    return bindings;
}

Catalog::Stamps Catalog::watch_libraries() {
    Stamps stamps;
    QStringList paths;
    for (const std::filesystem::path& folder : registry.folders()) {
        if (const QDir directory(qt_path(folder)); directory.exists()) {
            paths << directory.path();
            for (const QString& name : directory.entryList({"*_*.so"}, QDir::Files)) {
                std::error_code ignored;
                stamps[folder / path_of(name)] = last_write_time(folder / path_of(name), ignored);
                paths << directory.filePath(name);
            }
        }
    }
    if (!paths.empty()) m_watcher.addPaths(paths);
    return stamps;
}

void Catalog::reload_changed() {
    const Stamps before = std::exchange(m_libraries, watch_libraries());
    for (const auto& [library, stamp] : m_libraries) {
        if (before.contains(library) && before.at(library) == stamp) continue;
        m_background.run(
            [this, file = library]() -> QString {
                try {
                    registry.reload(file);
                    return {};
                } catch (const std::runtime_error& error) {
                    return qt(error.what());
                }
            },
            [this, name = qt_path(library.filename())](const QString& failure) {
                failure.isEmpty() ? emit reloaded(name) : emit warned(failure);
            });
    }
}

Value value_of(const Node& node, const Parameter& parameter) {
    const Property* property = node.find(parameter.name);
    if (property == nullptr && !parameter.fallback.empty()) property = node.find(parameter.fallback);
    const Value given = property != nullptr ? property->value : NodePtr();
    const Vec3d& numbers = parameter.default_numbers;
    switch (parameter.type) {
        case ParameterType::flag:
            return either(given, numbers[0] != 0);
        case ParameterType::integer:
            return static_cast<std::int64_t>(std::clamp(number_of(given, parameter), -1e15, 1e15));
        case ParameterType::number:
            return number_of(given, parameter);
        case ParameterType::color:
            return color_of(
                given, parameter,
                {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])});
        case ParameterType::point:
        case ParameterType::vector:
            return either(given, numbers);
        case ParameterType::choice:
            return either(given, std::string(parameter.choices.at(static_cast<std::size_t>(numbers[0]))));
        case ParameterType::transform:
        case ParameterType::motion:
            return std::holds_alternative<Animation>(given) ? std::get<Animation>(given)[0].pose
                                                            : either(given, Matrix{});
        default:
            return either(given, std::string(parameter.default_text));
    }
}

}  // namespace lucida::editor
