/// A number that is dragged like a slider, or clicked and typed.
#pragma once

#include <QLineEdit>

#include <optional>

namespace lucida::editor {

struct NumberRange {
    double low = -1e30;
    double high = 1e30;
    bool whole = false;
    /// Whether a drag across the field spans the range, which a bar then shows.
    bool slider = false;
    /// Whether typing may leave the range.
    bool soft = false;
    /// The change for one pixel, where it is no slider; zero makes it follow the number's size.
    double step = 0;
};

class NumberField : public QLineEdit {
    Q_OBJECT

public:
    explicit NumberField(const NumberRange& range = {}, QColor mark = {});

    /// Emits nothing.
    void show_value(double value);
    double value() const { return m_value; }
    QSize minimumSizeHint() const override { return {36, sizeHint().height()}; }
    QSize sizeHint() const override { return {60, fontMetrics().height() + 7}; }

Q_SIGNALS:
    void edited(double value);
    void drag_started();
    void drag_finished();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Drag {
        double x = 0;
        double value = 0;
        bool moved = false;
    };

    void commit_text();
    void change(double value);

    NumberRange m_range;
    QColor m_mark;
    double m_value = 0;
    std::optional<Drag> m_drag;
};

}  // namespace lucida::editor
