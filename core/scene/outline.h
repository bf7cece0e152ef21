/// Finds where elements begin and end, which tinyxml2 does not tell.
#pragma once

#include <lucida/scene/document.h>

namespace lucida {

/// Fills in `elements`, without ids or parents, and `error` from `text`.
void outline(SourceFile& file);

}  // namespace lucida
