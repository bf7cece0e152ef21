#include "ui/icons.h"

#include "ui/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

#include <map>

namespace lucida::editor {
namespace {

/// On a grid of 24. Strokes are separated by semicolons: "L" a line through points, "Z" a closed one, "Q" a start and
/// quadratic curves, "O" a circle's centre and radius.
const std::map<std::string_view, const char*> drawings{
    {"shape", "Z 12 3 20 7.5 20 16.5 12 21 4 16.5 4 7.5; L 4 7.5 12 12 20 7.5; L 12 12 12 21"},
    {"bsdf", "O 12 12 8.5; Q 7.5 12 7.5 7.5 12 7.5"},
    {"emitter",
     "O 12 12 4; L 12 2.5 12 5; L 12 19 12 21.5; L 2.5 12 5 12; L 19 12 21.5 12; L 5.3 5.3 7 7; L 17 17 18.7 18.7; L "
     "5.3 18.7 7 17; L 17 7 18.7 5.3"},
    {"sensor", "Z 3 7 15 7 15 17 3 17; L 15 11 21 7.5 21 16.5 15 13"},
    {"texture", "Z 4 4 20 4 20 20 4 20; L 12 4 12 20; L 4 12 20 12; L 4 12 12 4; L 12 20 20 12"},
    {"medium", "Q 3 8 7.5 4 12 8 16.5 12 21 8; Q 3 16 7.5 12 12 16 16.5 20 21 16"},
    {"settings", "L 4 7 13 7; O 16 7 2.5; L 19 7 20 7; L 11 17 20 17; O 8 17 2.5; L 4 17 5 17"},
    {"open", "L 3 19 3 5 9 5 11 8 19 8 19 11; Z 3 19 6 11 22 11 19 19"},
    {"save", "Z 4 4 17 4 20 7 20 20 4 20; L 8 4 8 9 15 9; L 8 20 8 14 16 14 16 20"},
    {"undo", "L 8 5 4 9 8 13; Q 4 9 9 9 14 9 20 9 20 14 20 19 14 19 12 19 10 19"},
    {"redo", "L 16 5 20 9 16 13; Q 20 9 15 9 10 9 4 9 4 14 4 19 10 19 12 19 14 19"},
    {"add", "L 12 5 12 19; L 5 12 19 12"},
    {"close", "L 7 7 17 17; L 17 7 7 17"},
    {"check", "L 6 12.5 10.5 17 18 8"},
    {"move",
     "L 12 3 12 21; L 3 12 21 12; L 9.5 5.5 12 3 14.5 5.5; L 9.5 18.5 12 21 14.5 18.5; L 5.5 9.5 3 12 5.5 14.5; L 18.5 "
     "9.5 21 12 18.5 14.5"},
    {"rotate", "Q 19.5 14 18 20 12 20 4.5 19.5 4 12 4.5 4.5 12 4 16.5 4 19.5 8.5; L 20 3.5 20 9 14.5 9"},
    {"reset", "Q 5.5 14 7 19 12 19 18.5 18.5 19 12 18.5 5.5 12 5 8 5 5.5 9; L 5 4.5 5 9.5 10 9.5"},
    {"scale", "Z 4 13 11 13 11 20 4 20; L 13 11 20 4; L 14.5 4 20 4 20 9.5; L 4 9 4 4 9 4; L 15 20 20 20 20 15"},
    {"snap",
     "Q 5 4 5 8 5 13 5 20 12 20 19 20 19 13 19 8 19 4 17 4 15 4 15 8 15 13 15 16 12 16 9 16 9 13 9 8 9 4 7 4 5 4; L 5 "
     "8 9 8; L 15 8 19 8"},
    {"local", "L 10 14 13 3; L 10 14 21 17; L 10 14 3 20; O 10 14 1.2"},
    {"grid", "L 3 8.5 21 8.5; L 3 15.5 21 15.5; L 8.5 3 8.5 21; L 15.5 3 15.5 21"},
    {"headlight", "Q 12 6 12 12 12 18 3 18 3 12 3 6 12 6; L 16 7 21 7; L 16 12 21 12; L 16 17 21 17"},
    {"denoise", "Q 10 5 11 12 17 13 11 14 10 21 9 14 3 13 9 12 10 5; L 18.5 3 18.5 8; L 16 5.5 21 5.5"},
    {"rays", "L 3 17 21 17; L 4 5 12 17 20 5; L 15.5 5.5 20 5 21 9.5; L 12 17 13.5 22"},
    {"gpu",
     "Z 6 6 18 6 18 18 6 18; Z 10 10 14 10 14 14 10 14; L 10 3 10 6; L 14 3 14 6; L 10 18 10 21; L 14 18 14 21; L 3 10 "
     "6 10; L 3 14 6 14; L 18 10 21 10; L 18 14 21 14"},
    {"render", "Z 7 4.5 19.5 12 7 19.5"},
    {"stop", "Z 6 6 18 6 18 18 6 18"},
    {"region", "L 7 3 7 17 21 17; L 3 7 17 7 17 21"},
    {"frame", "L 4 9 4 4 9 4; L 15 4 20 4 20 9; L 20 15 20 20 15 20; L 9 20 4 20 4 15; O 12 12 2.5"},
    {"terminal", "L 5 7 10 12 5 17; L 13 18 20 18"},
    {"shown", "Q 3 12 12 1 21 12 12 23 3 12; O 12 12 2.5"},
    {"hidden", "Q 3 10 12 20 21 10; L 12 15 12 18; L 6.5 13.5 5 16; L 17.5 13.5 19 16"},
    {"expanded", "L 7 9.5 12 14.5 17 9.5"},
    {"collapsed", "L 9.5 7 14.5 12 9.5 17"},
    {"search", "O 10.5 10.5 6; L 15 15 20 20"},
    {"more", "O 12 5.5 0.7; O 12 12 0.7; O 12 18.5 0.7"},
    {"lucida", "O 12 13 7; L 2 4 8 7.3; Q 8.5 13.5 8.5 9.5 12.5 9.5; L 16.5 7.5 22 3"},
};

QPainterPath path_of_drawing(const QString& drawing) {
    QPainterPath path;
    for (const QString& stroke : drawing.split(';')) {
        const QStringList words = stroke.split(' ', Qt::SkipEmptyParts);
        const auto point = [&](qsizetype i) { return QPointF(words[i].toDouble(), words[i + 1].toDouble()); };
        if (words[0] == "O") {
            path.addEllipse(point(1), words[3].toDouble(), words[3].toDouble());
            continue;
        }
        path.moveTo(point(1));
        const bool curved = words[0] == "Q";
        for (qsizetype i = 3; i < words.size(); i += curved ? 4 : 2)
            curved ? path.quadTo(point(i), point(i + 2)) : path.lineTo(point(i));
        if (words[0] == "Z") path.closeSubpath();
    }
    return path;
}

class LineIcon : public QIconEngine {
public:
    LineIcon(std::string_view name, QColor color) : m_path(path_of_drawing(drawings.at(name))), m_color(color) {}

    QIconEngine* clone() const override { return new LineIcon(*this); }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
        QColor color = QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                                     QPalette::Text);
        if (m_color.isValid() && mode != QIcon::Disabled)
            color = theme_is_dark() || m_color == Qt::white ? m_color : m_color.darker(150);
        const double scale = std::min(box.width(), box.height()) / 24.0;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(box).center() - QPointF(12, 12) * scale);
        painter->scale(scale, scale);
        painter->strokePath(m_path, QPen(color, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    LineIcon(const LineIcon&) = default;

    QPainterPath m_path;
    QColor m_color;
};

}  // namespace

QIcon icon(std::string_view name, QColor color) { return QIcon(new LineIcon(name, color)); }

QIcon icon(Kind kind) {
    switch (kind) {
        case Kind::primitive:
            return icon("shape", 0xf0a868);
        case Kind::material:
            return icon("bsdf", 0xf08a9b);
        case Kind::light:
            return icon("emitter", 0xf2d465);
        case Kind::camera:
            return icon("sensor", 0x6fd0b4);
        case Kind::texture:
            return icon("texture", 0xbb9af0);
        case Kind::medium:
        case Kind::phase:
        case Kind::volume:
            return icon("medium", 0x7db8f5);
        default:
            return icon("settings", 0xa9b4c6);
    }
}

}  // namespace lucida::editor
