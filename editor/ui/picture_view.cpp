#include "ui/picture_view.h"

#include "ui/overlays.h"
#include "ui/theme.h"

#include <QMouseEvent>
#include <QtMath>

#include <algorithm>
#include <cmath>

namespace lucida::editor {

PictureView::PictureView() {
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PictureView::show_result(const FinalRender::Result& result) {
    if (result.film != m_result.film) {
        m_whole = {};
        m_region = {};
        set_zoom(0);
    }
    if (result.picture.size() == result.film) m_whole = result.picture;
    m_result = result;
    update();
    emit zoomed();
}

double PictureView::zoom() const {
    if (m_zoom > 0 || m_result.film.isEmpty()) return m_zoom > 0 ? m_zoom : 1;
    const QSizeF film = m_result.film;
    return std::min({width() * devicePixelRatioF() / film.width(), height() * devicePixelRatioF() / film.height(),
                     devicePixelRatioF()});
}

void PictureView::set_zoom(double zoom) {
    m_zoom = zoom;
    m_pan = {};
    update();
    emit zoomed();
}

void PictureView::set_marking(bool marking) {
    m_marking = marking;
    m_region = {};
    setCursor(marking ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

QTransform PictureView::film_to_view() const {
    const double scale = zoom() / devicePixelRatioF();
    const QPoint corner = (QRectF(rect()).center() + m_pan - QRectF({}, m_result.film).center() * scale).toPoint();
    return QTransform::fromTranslate(corner.x(), corner.y()).scale(scale, scale);
}

QPoint PictureView::pixel_at(QPointF position) const {
    const QPointF film = film_to_view().inverted().map(position);
    return {qFloor(film.x()), qFloor(film.y())};
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(24, 25, 28));
    if (m_result.picture.isNull()) return draw_caption(painter, rect(), Qt::AlignCenter, tr("Press F12 to render."));
    painter.setTransform(film_to_view());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom() < 1);
    painter.fillRect(QRect({}, m_result.film), QColor(48, 50, 56));
    if (m_result.picture.size() != m_result.film) {
        painter.setOpacity(0.45);
        painter.drawImage(0, 0, m_whole);
        painter.setOpacity(1);
    }
    painter.drawImage(m_result.corner, m_result.picture);
    painter.setPen(QPen(selection_color, 0, Qt::DashLine));
    if (!m_region.isEmpty()) painter.drawRect(QRectF(m_region));
    painter.resetTransform();
    if (m_marking && m_region.isEmpty())
        draw_caption(painter, rect(), Qt::AlignBottom | Qt::AlignHCenter, tr("Drag over the part to render."));
}

void PictureView::wheelEvent(QWheelEvent* event) {
    const double before = zoom();
    m_zoom = std::clamp(before * std::pow(1.25, event->angleDelta().y() / 120.0), 0.02, 64.0);
    const QPointF pointer = event->position() - QRectF(rect()).center();
    m_pan = pointer + (m_pan - pointer) * (m_zoom / before);
    update();
    emit zoomed();
}

void PictureView::mousePressEvent(QMouseEvent* event) { m_pressed = event->position(); }

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    if (m_marking && event->buttons() == Qt::LeftButton) {
        m_region = QRect::span(pixel_at(m_pressed), pixel_at(event->position())) & QRect({}, m_result.film);
        update();
    } else if (event->buttons() != Qt::NoButton) {
        m_pan += event->position() - std::exchange(m_pressed, event->position());
        update();
    }
    emit pointed_at(pixel_at(event->position()));
}

}  // namespace lucida::editor
