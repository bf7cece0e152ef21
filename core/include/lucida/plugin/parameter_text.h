/// A declared parameter in words, for listings and the manual.
#pragma once

#include <lucida/plugin/description.h>

#include <string>

namespace lucida {

/// The XML tags that may give it, the usual one first.
std::vector<std::string_view> tags_for(const Parameter& parameter);
/// Such as "float" or "rgb or texture".
std::string type_text(const Parameter& parameter);
/// As a scene would write it, or "required". Empty where leaving it out means none.
std::string default_text(const Parameter& parameter);
/// Such as "0 to 1" or "ggx, beckmann". Empty where any value will do.
std::string range_text(const Parameter& parameter);

}  // namespace lucida
