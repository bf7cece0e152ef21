/// The rays of one sample of one pixel, as a tree.
#pragma once

#include "model/background.h"
#include "preview/live_render.h"

#include <QLabel>
#include <QSpinBox>
#include <QTreeWidget>

namespace lucida::editor {

class RayPanel : public QWidget {
    Q_OBJECT

public:
    RayPanel();

    void inspect(const ViewFrame& frame, QPoint pixel);
    void clear();

Q_SIGNALS:
    /// `chosen` indexes the ray whose row is current, or is -1.
    void rays_changed(const std::vector<lucida::InspectedRay>& rays, int chosen);

private:
    void trace();
    void fill(std::vector<InspectedRay> rays);

    QLabel m_summary;
    QSpinBox m_sample;
    QTreeWidget m_tree;
    ViewFrame m_frame;
    QPoint m_pixel;
    std::vector<InspectedRay> m_rays;
    int m_requests = 0;
    Background m_background{this};
};

}  // namespace lucida::editor
