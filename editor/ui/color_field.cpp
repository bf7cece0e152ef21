#include "ui/color_field.h"

#include "ui/number_field.h"
#include "ui/theme.h"

#include <QColorSpace>
#include <QColorTransform>
#include <QFrame>
#include <QGridLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QScreen>

#include <algorithm>
#include <cmath>
#include <functional>

namespace lucida::editor {
namespace {

float brightness(Color color) { return max(1.0F, max_component(color)); }

QColor displayed(Color color) {
    const Color c = color / brightness(color);
    return QColorSpace(QColorSpace::SRgbLinear)
        .transformationToColorSpace(QColorSpace::SRgb)
        .map(QColor::fromRgbF(std::clamp(c.r, 0.0F, 1.0F), std::clamp(c.g, 0.0F, 1.0F), std::clamp(c.b, 0.0F, 1.0F)));
}

Color linear(const QColor& color) {
    const QColor c = QColorSpace(QColorSpace::SRgb).transformationToColorSpace(QColorSpace::SRgbLinear).map(color);
    const auto tidy = [](float channel) { return std::round(channel * 1e4F) / 1e4F; };
    return {tidy(c.redF()), tidy(c.greenF()), tidy(c.blueF())};
}

/// Saturation and value in a square, above a bar of hues.
class HueSquare : public QWidget {
public:
    explicit HueSquare(ColorField& field) : m_field(field) { setFixedSize(220, 180); }

    void show_color(const QColor& color) {
        if (m_held != Held::nothing) return;
        m_color = QColor::fromHsvF(color.hsvHueF() < 0 ? m_color.hsvHueF() : color.hsvHueF(), color.hsvSaturationF(),
                                   color.valueF());
        update();
    }

    std::function<void(const QColor&)> picked;

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const auto fill = [&](const QRectF& box, QPointF end, const QGradientStops& stops) {
            QLinearGradient gradient(box.topLeft(), end);
            gradient.setStops(stops);
            painter.fillRect(box, gradient);
        };
        fill(square, square.topRight(), {{0, Qt::white}, {1, QColor::fromHsvF(m_color.hsvHueF(), 1, 1)}});
        fill(square, square.bottomLeft(), {{0, QColor(0, 0, 0, 0)}, {1, Qt::black}});
        QGradientStops hues;
        for (int sixth = 0; sixth <= 6; ++sixth)
            hues.append({sixth / 6.0, QColor::fromHsv(sixth * 60 % 360, 255, 255)});
        fill(bar, bar.topRight(), hues);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.5)}) {
            painter.setPen(pen);
            painter.drawEllipse({m_color.hsvSaturationF() * square.width(), (1 - m_color.valueF()) * square.height()},
                                5.0, 5.0);
            painter.drawEllipse({m_color.hsvHueF() * bar.width(), bar.center().y()}, 5.0, 5.0);
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        m_held = event->position().y() < bar.top() ? Held::shade : Held::hue;
        emit m_field.drag_started();
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const auto x = static_cast<float>(std::clamp(event->position().x() / square.width(), 0.0, 1.0));
        const auto y = static_cast<float>(std::clamp(event->position().y() / square.height(), 0.0, 1.0));
        m_color = m_held == Held::hue ? QColor::fromHsvF(min(x, 0.999F), m_color.hsvSaturationF(), m_color.valueF())
                                      : QColor::fromHsvF(m_color.hsvHueF(), x, 1 - y);
        update();
        picked(m_color);
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override {
        m_held = Held::nothing;
        emit m_field.drag_finished();
    }

private:
    enum class Held { nothing, shade, hue };
    static constexpr QRectF square{0, 0, 220, 158};
    static constexpr QRectF bar{0, 164, 220, 16};

    ColorField& m_field;
    QColor m_color = QColor::fromHsvF(0, 0, 1);
    Held m_held = Held::nothing;
};

}  // namespace

ColorField::ColorField() {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QAbstractButton::clicked, this, &ColorField::open_picker);
}

void ColorField::show_value(Color color) {
    m_color = color;
    update();
    emit shown();
}

void ColorField::change(Color color) {
    show_value(color);
    emit edited(color);
}

void ColorField::pick(const QColor& color) {
    const Color picked = linear(color);
    const bool bright = brightness(m_color) > 1 && !is_black(picked);
    change(bright ? picked * (brightness(m_color) / max_component(picked)) : picked);
}

void ColorField::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    plate(&painter, rect(), (hasFocus() ? palette().highlight() : palette().mid()).color());
    plate(&painter, rect().adjusted(1, 1, -1, -1), displayed(m_color));
}

void ColorField::open_picker() {
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setFrameShape(QFrame::Box);
    auto* layout = new QGridLayout(popup);
    layout->setSpacing(4);
    auto* square = new HueSquare(*this);
    square->picked = [this](const QColor& color) { pick(color); };
    layout->addWidget(square, 0, 0, 1, 3);
    for (int channel = 0; channel < 3; ++channel) {
        auto* field = new NumberField({.low = 0}, axis_color(channel));
        field->setToolTip(tr("Linear red, green and blue"));
        layout->addWidget(field, 1, channel);
        connect(this, &ColorField::shown, field, [=, this] { field->show_value(m_color[channel]); });
        connect(field, &NumberField::drag_started, this, &ColorField::drag_started);
        connect(field, &NumberField::drag_finished, this, &ColorField::drag_finished);
        connect(field, &NumberField::edited, this, [=, this](double value) {
            const auto part = [&](int c) { return c == channel ? static_cast<float>(value) : m_color[c]; };
            change({part(0), part(1), part(2)});
        });
    }
    auto* hex = new QLineEdit;
    hex->setObjectName("hex");
    hex->setAlignment(Qt::AlignCenter);
    hex->setToolTip(tr("sRGB, as #rrggbb or a colour's name"));
    layout->addWidget(hex, 2, 0, 1, 3);
    connect(hex, &QLineEdit::editingFinished, this, [=, this] {
        const QColor named(hex->text().trimmed());
        const QColor color = named.isValid() ? named : QColor('#' + hex->text().trimmed());
        if (hex->isModified() && color.isValid()) pick(color);
    });
    connect(this, &ColorField::shown, popup, [=, this] {
        square->show_color(displayed(m_color));
        hex->setText(displayed(m_color).name());
    });
    emit shown();
    popup->adjustSize();
    const QRect room = screen()->availableGeometry();
    const QPoint corner = mapToGlobal(rect().bottomLeft());
    popup->move(std::min(corner.x(), room.right() - popup->width()),
                std::min(corner.y() + 3, room.bottom() - popup->height()));
    popup->show();
}

}  // namespace lucida::editor
