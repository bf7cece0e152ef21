/// Rewrites the objects of files older than version 2.0 in today's names, so that plugins know only those.
#pragma once

#include <lucida/scene/node.h>

#include <initializer_list>
#include <optional>
#include <set>

namespace lucida {

class Upgrader {
public:
    /// Its children must be upgraded already.
    void upgrade(Node& node);
    const std::vector<std::string>& warnings() const { return m_warnings; }
    /// Records an approximation, unless the same one is known.
    void report(const Origin& origin, const std::string& approximation);

private:
    std::set<std::string> m_reported;
    std::vector<std::string> m_warnings;
};

/// One old object while it is rewritten. Names are in snake case by now.
class OldObject {
public:
    OldObject(Node& old, Upgrader& upgrader) : node(old), m_upgrader(upgrader), m_old_type(old.type) {}

    bool is(std::initializer_list<std::string_view> types) const;
    void drop(std::initializer_list<std::string_view> names);
    void rename(std::string_view from, std::string_view to);
    /// Adds a property, unless the file gave it: for defaults that have changed since.
    void supply(std::string_view name, Value value);
    /// Removes a property and returns it.
    std::optional<Property> take(std::string_view name);
    /// These throw SceneError for a value of another type. A texture gives `missing`, as an approximation.
    double take_number(std::string_view name, double missing);
    Color take_color(std::string_view name, Color missing);
    std::string take_word(std::string_view name, std::string_view missing);
    /// Removes and returns the nested objects of a kind.
    std::vector<Property> take_children(Kind kind);
    /// A new object that stands where this one does.
    NodePtr make(Kind kind, std::string type, std::vector<Property> properties) const;
    /// Takes the type and properties of `other`, and keeps its own id and place.
    void become(const NodePtr& other);
    /// `how` continues the sentence "the old bsdf "phong" ...".
    void approximate(std::string_view how);

    Node& node;

private:
    Upgrader& m_upgrader;
    std::string m_old_type;
};

void upgrade_material(OldObject& old);
void upgrade_texture(OldObject& old);

}  // namespace lucida
