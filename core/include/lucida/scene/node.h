/// The resolved view of a scene: includes read, `$name` replaced, references followed, old spellings upgraded.
/// It is immutable and independent of its Document, so another thread may build from it while edits go on.
#pragma once

#include <lucida/math/color.h>
#include <lucida/math/transform.h>
#include <lucida/plugin/kind.h>
#include <lucida/scene/error.h>

#include <variant>
#include <vector>

namespace lucida {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Keyframe {
    double time = 0;
    Matrix pose{};
};
/// At least one key, in rising order of time.
using Animation = std::vector<Keyframe>;

/// A `<spectrum>` or `<blackbody>` in RGB, which depends on what it is used for.
struct Spectrum {
    Color reflectance{};  ///< Under D65, so that a flat spectrum is grey.
    Color emission{};
};

/// `<point>` and `<vector>` both give Vec3d. A spectrum of one number gives a Color.
using Value = std::variant<bool, std::int64_t, double, std::string, Vec3d, Color, Spectrum, Matrix, Animation, NodePtr>;

struct Property {
    std::string name{};  ///< Empty for a nested object without one.
    Value value{};
    Origin origin{};         ///< For a referenced object, the `<ref>`.
    std::string written{};   ///< A number's, boolean's or colour's text in the file, for messages.
    std::string old_name{};  ///< The name in the file, where an upgrade changed it.
};

/// One plugin object. Every reference to an id shares one Node.
struct Node {
    Kind kind = Kind::primitive;
    std::string type{};  ///< In lower case.
    std::string id{};
    Origin origin{};
    std::vector<Property> properties{};
    /// `hidden="true"`, which leaves a shape or a light out of the picture.
    bool hidden = false;

    const Property* find(std::string_view name) const;
    /// The first nested object of a kind, or null.
    NodePtr child(Kind wanted) const;
    /// Replaces the property of that name, or adds it.
    void set(std::string_view name, Value value);
};

struct ResolvedScene {
    std::filesystem::path file{};
    /// The objects directly inside `<scene>`, those of included files among them, in the order written.
    std::vector<NodePtr> objects{};
    /// Where relative file names are looked for, after the folder of the file that holds the name.
    std::vector<std::filesystem::path> search_path{};
    /// Each approximation that an upgrade made, once.
    std::vector<std::string> warnings{};
};

}  // namespace lucida
