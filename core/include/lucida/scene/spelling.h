/// Property names today and in files older than version 2.0.
#pragma once

#include <string>
#include <string_view>

namespace lucida {

/// "intIOR" gives "int_ior".
std::string modern_spelling(std::string_view old_name);
/// "int_ior" gives "intIOR".
std::string old_spelling(std::string_view modern_name);

}  // namespace lucida
