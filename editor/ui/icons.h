/// Line icons, drawn at any size in the colour of the theme's text.
#pragma once

#include <lucida/plugin/kind.h>

#include <QColor>
#include <QIcon>

namespace lucida::editor {

QIcon icon(std::string_view name, QColor color = {});
/// Each kind in its own colour.
QIcon icon(Kind kind);

}  // namespace lucida::editor
