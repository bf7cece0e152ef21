/// Writes resolved objects as XML of version 3, which resolves to the same objects again.
#pragma once

#include <lucida/scene/node.h>

#include <functional>

namespace lucida {

/// An object that several use is written once and then referred to, by a made-up id if it has none.
/// File names are written as they stand.
std::string to_xml(const ResolvedScene& scene);

struct XmlStyle {
    /// For a file older than version 2.0.
    bool old_format = false;
    /// Nested objects whose ids the file already has, which become a `<ref>`.
    std::function<bool(const Node&)> known{};
    /// Writes a whole `<transform>` element, in place of one that holds a `<matrix>`.
    std::function<std::string(std::string_view name, const Matrix&, Kind owner)> transform{};
};
/// With all that it refers to inside it.
std::string to_xml(const Node& node, const XmlStyle& style = {});
std::string to_xml(const Property& property, const XmlStyle& style = {});

/// The shortest text that reads back as the same single-precision number, or as the same double where that matters.
std::string number_text(double number);
/// What stands in the `value` attribute of a boolean, number, string, vector, colour or matrix, unescaped.
std::string value_text(const Value& value);
/// Text for an attribute in either kind of quotes, in which `$` stays a dollar sign.
std::string escaped(std::string_view text);

}  // namespace lucida
