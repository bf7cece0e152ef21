#include "ui/theme.h"

#include "ui/icons.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>

#include <array>

namespace lucida::editor {
namespace {

/// Fusion without its gradients, frames and bevels. A style sheet would do, at several times the cost a widget.
class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const QPalette& palette = option->palette;
        const bool hovered = option->state.testFlags(State_MouseOver | State_Enabled);
        const bool down = option->state.testAnyFlags(State_On | State_Sunken);
        switch (element) {
            case PE_PanelButtonTool:
                if (down) return plate(painter, option->rect, palette.highlight().color(), 110);
                return plate(painter, option->rect, palette.text().color(), hovered ? 30 : 0);
            case PE_PanelButtonCommand:
                plate(painter, option->rect, palette.button().color());
                if (option->state.testFlag(State_HasFocus))
                    plate(painter, option->rect, palette.highlight().color(), 50);
                return plate(painter, option->rect, palette.text().color(), down ? 40 : hovered ? 20 : 0);
            case PE_IndicatorCheckBox:
                return check_box(*option, painter);
            case PE_Frame:
            case PE_FrameFocusRect:
            case PE_FrameTabBarBase:
            case PE_FrameStatusBarItem:
            case PE_IndicatorDockWidgetResizeHandle:
                return;
            default:
                QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const QRect& box = option->rect;
        if (element == CE_TabBarTabShape) {
            if (option->state.testFlag(State_Selected)) {
                painter->fillRect(box.left() + 6, box.bottom() - 2, box.width() - 12, 2, option->palette.highlight());
            }
        } else if (element != CE_ToolBar && element != CE_Splitter && element != CE_MenuBarEmptyArea) {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        if (control != CC_ScrollBar) return QProxyStyle::drawComplexControl(control, option, painter, widget);
        painter->fillRect(option->rect, option->palette.window());
        plate(painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
              option->palette.text().color(), option->state.testFlag(State_MouseOver) ? 110 : 60);
    }

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        if (which == SP_TitleBarCloseButton || which == SP_DockWidgetCloseButton || which == SP_LineEditClearButton)
            return icon("close", 0x8b909a);
        return QProxyStyle::standardIcon(which, option, widget);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        if (metric == PM_ScrollBarExtent) return 11;
        if (metric == PM_DockWidgetTitleMargin) return 5;
        return QProxyStyle::pixelMetric(metric, option, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_AllowWheelScrolling ||
            hint == SH_UnderlineShortcut)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, data);
    }

private:
    static void check_box(const QStyleOption& option, QPainter* painter) {
        const bool on = option.state.testFlag(State_On);
        plate(painter, option.rect, on ? option.palette.highlight().color() : option.palette.mid().color());
        if (on) icon("check", Qt::white).paint(painter, option.rect);
    }
};

}  // namespace

void plate(QPainter* painter, const QRectF& box, QColor color, int alpha) {
    color.setAlpha(alpha);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(color);
    painter->drawRoundedRect(box, 4, 4);
    painter->restore();
}

void apply_theme(bool dark) {
    if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) QApplication::setStyle(new FlatStyle);
    const auto shade = [dark](QRgb in_dark, QRgb in_light) { return QColor(dark ? in_dark : in_light); };
    QPalette palette(shade(0x3a3d44, 0xdfe1e6), shade(0x292b30, 0xf1f2f4));
    const QColor text = shade(0xdfe1e5, 0x1f2228);
    const QColor faint = shade(0x8b909a, 0x6c727d);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, shade(0x676b74, 0xa0a5ae));
    }
    palette.setColor(QPalette::Base, shade(0x1f2024, 0xffffff));
    palette.setColor(QPalette::AlternateBase, shade(0x303238, 0xe8eaee));
    palette.setColor(QPalette::ToolTipBase, shade(0x17181b, 0xffffff));
    palette.setColor(QPalette::Mid, shade(0x4a4e57, 0xc4c8d0));
    palette.setColor(QPalette::Dark, shade(0x17181b, 0xb9bdc6));
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Highlight, shade(0x3f74c9, 0x3b78dc));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, shade(0x7db1ff, 0x1f5fc4));
    QApplication::setPalette(palette);
}

bool theme_is_dark() { return QApplication::palette().window().color().lightness() < 128; }

QColor axis_color(int axis) { return std::array<QRgb, 3>{0xf0505f, 0x86cc38, 0x4a94f5}.at(axis); }

}  // namespace lucida::editor
