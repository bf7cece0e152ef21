/// What the editor knows of plugins, all of it read from their declarations.
#pragma once

#include "model/background.h"

#include <lucida/plugin/registry.h>
#include <lucida/scene/node.h>

#include <QFileSystemWatcher>
#include <QTimer>

#include <map>

namespace lucida::editor {

/// A parameter, and the properties of one object that fill it.
struct Binding {
    const Parameter* parameter = nullptr;
    std::vector<const Property*> properties{};

    const Property* first() const { return properties.empty() ? nullptr : properties[0]; }
};

class Catalog : public QObject {
    Q_OBJECT

public:
    /// Watches the registry's folders, and reloads a library that is rebuilt or added.
    explicit Catalog(Registry& plugins);

    /// Null for a type that is unknown or does not load.
    const Declaration* find(Kind kind, std::string_view type) const;
    /// Its own parameters and those of its kind. What fills none comes last, with no parameter.
    std::vector<Binding> bind(const Node& node) const;

    Registry& registry;

Q_SIGNALS:
    void reloaded(const QString& library);
    void warned(const QString& message);

private:
    using Stamps = std::map<std::filesystem::path, std::filesystem::file_time_type>;

    Stamps watch_libraries();
    void reload_changed();

    Stamps m_libraries;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
    Background m_background{this};
};

/// Some parameters are declared only so that Mitsuba's files load, and their help says so.
constexpr bool has_effect(const Parameter& parameter) { return !parameter.help.starts_with("Has no effect"); }
constexpr bool holds_objects(const Parameter& parameter) {
    return parameter.type == ParameterType::object || parameter.type == ParameterType::objects ||
           parameter.type == ParameterType::slope;
}
constexpr bool holds_matrix(const Parameter& parameter) {
    return parameter.type == ParameterType::transform || parameter.type == ParameterType::motion;
}

/// What the object has for a parameter that holds a value, or else its default, always in the parameter's own type.
Value value_of(const Node& node, const Parameter& parameter);

}  // namespace lucida::editor
