/// The scene as the renderer sees it, to look around in, select from and move things in. It needs no OpenGL.
#pragma once

#include "preview/live_render.h"
#include "ui/overlays.h"
#include "view/manipulator.h"
#include "view/navigator.h"

#include <QBasicTimer>
#include <QWidget>

namespace lucida::editor {

struct ViewportOptions {
    bool grid = true;
    bool headlight = false;  ///< A scene without lights has it anyway.
    bool denoise = false;
    bool snap = false;  ///< Ctrl turns it round.
    bool local_axes = false;
    bool inspect_rays = false;  ///< A click then asks for a pixel's rays, and selects nothing.
    Device device = Device::cpu;
};

class Viewport : public QWidget {
    Q_OBJECT

public:
    Viewport(Session& session, const Catalog& catalog, SceneBuilder& builder);

    void set_options(const ViewportOptions& options);
    void set_tool(Tool tool);
    /// Lets the selection follow the pointer until a click or Enter, if the pointer is over the viewport.
    void grab_selection();
    /// Builds the scene again, after files or plugins have changed.
    void reload();

    /// Any change to the editor's own camera, which first takes over from a camera that is looked through.
    void navigate(const std::function<void(Navigator&)>& change);
    void frame_selection();
    void frame_all();
    /// ElementId::none returns to the editor's own camera.
    void look_through(ElementId camera);
    NodePtr camera() const;
    const Navigator& navigator() const { return m_navigator; }

    Projection projection() const;
    std::optional<Gizmo> gizmo() const;
    /// The object at a position in the widget, or null.
    NodePtr object_at(QPointF position) const;
    /// The surface there, or else the ground, or else the plane of the view's target.
    Vec3 point_at(QPointF position) const;
    void show_rays(std::vector<InspectedRay> rays, int chosen);

    const ViewFrame& frame() const { return m_frame; }
    /// Whether the picture shows the scene and the view as they are now.
    bool current() const { return m_frame.request == m_request; }
    QSize sizeHint() const override { return {960, 540}; }

Q_SIGNALS:
    void frame_shown();
    void camera_changed();
    void pixel_chosen(const lucida::editor::ViewFrame& frame, QPoint pixel);
    void menu_wanted(QPoint global_position);
    /// A button or key of the user's is changing the view.
    void navigated();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void timerEvent(QTimerEvent* event) override;

private:
    /// What the pointer is doing. A press is a click until it moves.
    enum class Mode { idle, pressed, orbit, pan, zoom, fly, gizmo, grab };

    void reset_view();
    void follow_scene();
    void request_frame();
    void take_frame(const ViewFrame& frame);
    std::optional<Pick> pick(QPointF position) const;
    std::optional<QPointF> film_position(QPointF position) const;
    Compass compass() const;
    QString caption() const;
    void paint_grid(QPainter& painter);
    void paint_outline(QPainter& painter);

    void start_drag(Qt::KeyboardModifiers modifiers);
    void click(const QMouseEvent& event);
    void end_mode(bool keep);

    Session& m_session;
    const Catalog& m_catalog;
    ViewportOptions m_options;
    Navigator m_navigator;
    Manipulator m_manipulator;
    ElementId m_camera = ElementId::none;
    std::vector<Marker> m_markers;
    bool m_unlit = false;
    bool m_wants_framing = false;
    int m_documents = 0;
    int m_reloads = 0;
    std::set<std::string> m_warnings;

    ViewFrame m_frame;
    int m_request = 0;
    std::optional<QImage> m_outline;
    QImage m_grid;
    bool m_grid_drawn = false;
    std::vector<InspectedRay> m_rays;
    int m_chosen_ray = -1;

    Mode m_mode = Mode::idle;
    Qt::MouseButton m_button = Qt::NoButton;
    QPointF m_pointer;
    std::optional<Grip> m_hovered;
    std::set<int> m_flight_keys;
    QBasicTimer m_flight;
    QElapsedTimer m_flight_clock;

    LiveRender m_live;
};

}  // namespace lucida::editor
