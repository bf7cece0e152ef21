#include "ui/number_field.h"

#include "model/pose.h"
#include "ui/theme.h"

#include <QLocale>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lucida::editor {
namespace {

QString number_in_locale(double value, int digits) {
    QLocale locale;
    locale.setNumberOptions(QLocale::OmitGroupSeparator);
    return locale.toString(value, 'g', digits);
}

}  // namespace

NumberField::NumberField(const NumberRange& range, QColor mark) : m_range(range), m_mark(mark) {
    setAlignment(Qt::AlignCenter);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SizeHorCursor);
    setAttribute(Qt::WA_Hover);
    show_value(0);
}

void NumberField::show_value(double value) {
    m_value = value;
    if (hasFocus() && isModified()) return;
    setText(number_in_locale(value, m_range.whole ? 15 : 7));
}

void NumberField::paintEvent(QPaintEvent* event) {
    if (hasFocus()) return QLineEdit::paintEvent(event);
    QPainter painter(this);
    plate(&painter, rect(), palette().button().color());
    if (underMouse()) plate(&painter, rect(), palette().text().color(), 20);
    const auto fill = [&](double width, QColor color, int alpha) {
        painter.setClipRect(QRectF(0, 0, width, height()));
        plate(&painter, rect(), color, alpha);
        painter.setClipping(false);
    };
    if (m_range.slider)
        fill(width() * (m_value - m_range.low) / (m_range.high - m_range.low), palette().highlight().color(), 130);
    if (m_mark.isValid()) fill(3, m_mark, 255);
    QString shown = text();
    for (int digits = 6; digits > 1 && !m_range.whole && fontMetrics().horizontalAdvance(shown) > width() - 10;
         --digits) {
        shown = number_in_locale(m_value, digits);
    }
    painter.setPen(palette().text().color());
    painter.drawText(rect(), Qt::AlignCenter, shown);
}

void NumberField::mousePressEvent(QMouseEvent* event) {
    if (hasFocus() || event->button() != Qt::LeftButton) return QLineEdit::mousePressEvent(event);
    m_drag = Drag{event->position().x(), m_value};
}

void NumberField::mouseMoveEvent(QMouseEvent* event) {
    if (!m_drag) return hasFocus() ? QLineEdit::mouseMoveEvent(event) : void();
    const double pixels = event->position().x() - m_drag->x;
    if (!m_drag->moved && std::abs(pixels) < 4) return;
    if (!std::exchange(m_drag->moved, true)) emit drag_started();
    double step = m_range.step > 0 ? m_range.step : std::max(std::abs(m_drag->value), 0.5) / 100;
    if (m_range.slider) step = (m_range.high - m_range.low) / width();
    if (m_range.whole) step = std::max(step, 0.1);
    if (event->modifiers().testFlag(Qt::ShiftModifier)) step /= 10;
    const double digit = m_range.whole ? 1 : std::pow(10.0, std::floor(std::log10(step)));
    const double value = std::round((m_drag->value + pixels * step) / digit) * digit;
    change(std::clamp(m_range.whole ? value : tidy(value), m_range.low, m_range.high));
}

void NumberField::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (!drag) return QLineEdit::mouseReleaseEvent(event);
    if (drag->moved) return emit drag_finished();
    setFocus(Qt::TabFocusReason);
}

void NumberField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) setModified(false);
    if (event->key() == Qt::Key_Escape || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        commit_text();
        return clearFocus();
    }
    QLineEdit::keyPressEvent(event);
}

void NumberField::focusInEvent(QFocusEvent* event) {
    setCursor(Qt::IBeamCursor);
    QLineEdit::focusInEvent(event);
}

void NumberField::focusOutEvent(QFocusEvent* event) {
    setCursor(Qt::SizeHorCursor);
    QLineEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason) commit_text();
}

void NumberField::commit_text() {
    // Either mark is a decimal point, whatever the locale: no field here groups thousands.
    bool valid = false;
    double typed = text().replace(',', '.').toDouble(&valid);
    if (!valid) typed = QLocale().toDouble(text(), &valid);
    const bool wanted = isModified() && valid && std::isfinite(typed);
    setModified(false);
    if (!wanted) return show_value(m_value);
    if (m_range.whole) typed = std::round(typed);
    change(m_range.soft ? typed : std::clamp(typed, m_range.low, m_range.high));
}

void NumberField::change(double value) {
    const bool differs = value != m_value;
    show_value(value);
    if (differs) emit edited(value);
}

}  // namespace lucida::editor
