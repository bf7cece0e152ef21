/// A colour swatch that opens a picker.
#pragma once

#include <lucida/math/color.h>

#include <QAbstractButton>

namespace lucida::editor {

/// A colour brighter than white is shown by its hue, and keeps its brightness through the picker.
class ColorField : public QAbstractButton {
    Q_OBJECT

public:
    ColorField();

    /// Emits nothing.
    void show_value(Color color);
    Color value() const { return m_color; }
    QSize sizeHint() const override { return {60, fontMetrics().height() + 7}; }

Q_SIGNALS:
    void edited(lucida::Color color);
    void shown();
    void drag_started();
    void drag_finished();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void open_picker();
    void change(Color color);
    void pick(const QColor& color);

    Color m_color;
};

}  // namespace lucida::editor
