/// A rendered picture to zoom into, read pixels from and mark a region on.
#pragma once

#include "preview/final_render.h"

#include <QWidget>

namespace lucida::editor {

class PictureView : public QWidget {
    Q_OBJECT

public:
    PictureView();

    /// A region is drawn over the last whole picture of the same size.
    void show_result(const FinalRender::Result& result);
    /// Screen pixels for each of the film's; zero fits the film into the view.
    void set_zoom(double zoom);
    double zoom() const;
    /// Whether a drag marks a region, or else pans.
    void set_marking(bool marking);
    /// In the film's pixels; null for all of it.
    QRect region() const { return m_region; }

Q_SIGNALS:
    void pointed_at(QPoint pixel);
    void zoomed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QTransform film_to_view() const;
    QPoint pixel_at(QPointF position) const;

    FinalRender::Result m_result;
    QImage m_whole;
    double m_zoom = 0;
    QPointF m_pan;
    QPointF m_pressed;
    bool m_marking = false;
    QRect m_region;
};

}  // namespace lucida::editor
