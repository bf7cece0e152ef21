/// The plugins of Mitsuba 3 that a scene may name, and that Lucida leaves out.
#pragma once

#include <lucida/plugin/kind.h>

#include <optional>

namespace lucida {

/// Why a type without a library is missing, if it is one of Mitsuba's.
std::optional<std::string_view> why_unsupported(Kind kind, std::string_view type);

}  // namespace lucida
