/// The look of the window, light or dark.
#pragma once

#include <QColor>
#include <QRectF>

class QPainter;

namespace lucida::editor {

void apply_theme(bool dark);
bool theme_is_dark();

/// Fills a box with rounded corners.
void plate(QPainter* painter, const QRectF& box, QColor color, int alpha = 255);

/// Red, green and blue for x, y and z.
QColor axis_color(int axis);
inline constexpr QColor selection_color{255, 160, 50};
inline constexpr QColor error_color{226, 80, 80};

}  // namespace lucida::editor
