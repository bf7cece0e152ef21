#include "ui/viewport.h"

#include "model/convert.h"
#include "ui/theme.h"
#include "view/cameras.h"

#include <algorithm>
#include <unordered_set>

namespace lucida::editor {
namespace {

bool gives_light(const NodePtr& node) {
    if (node->hidden) return false;
    if (node->kind == Kind::light) return true;
    // The classic model can do with ambient light alone.
    if (node->kind == Kind::integrator) return node->find("ambient") != nullptr;
    return node->kind == Kind::primitive && std::ranges::any_of(node->properties, [](const Property& property) {
               const NodePtr child = nested(&property);
               return child && gives_light(child);
           });
}

}  // namespace

Viewport::Viewport(Session& session, const Catalog& catalog, SceneBuilder& builder)
    : m_session(session), m_catalog(catalog), m_manipulator(session, catalog), m_live(catalog.registry, builder) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    connect(&session, &Session::opened, this, &Viewport::reset_view);
    connect(&session, &Session::changed, this, &Viewport::follow_scene);
    connect(&session, &Session::selection_changed, this, [this] {
        if (m_manipulator.drag()) end_mode(true);
        m_outline.reset();
        m_manipulator.follow_selection(m_frame.scene.get());
        update();
    });
    connect(&catalog, &Catalog::reloaded, this, &Viewport::reload);
    connect(&m_live, &LiveRender::frame_ready, this, &Viewport::take_frame);
    connect(&m_live, &LiveRender::built, this,
            [this](const std::vector<Problem>& problems, const std::vector<std::string>& warnings) {
                m_session.set_build_problems(problems);
                for (const std::string& warning : warnings) {
                    if (m_warnings.insert(warning).second) emit m_session.warned(qt(warning));
                }
                update();
            });
}

void Viewport::reset_view() {
    m_manipulator.finish();
    m_mode = Mode::idle;
    ++m_documents;
    m_frame = {};
    m_navigator = {};
    m_warnings = {m_session.scene().warnings.begin(), m_session.scene().warnings.end()};
    const std::vector<NodePtr> cameras = m_session.index().top_level(Kind::camera);
    m_wants_framing = cameras.empty();
    m_camera = cameras.empty() ? ElementId::none : cameras[0]->origin.element;
    emit camera_changed();
}

void Viewport::follow_scene() {
    if (m_camera != ElementId::none && !camera()) look_through(ElementId::none);
    m_markers = markers_of(m_session.scene(), m_catalog);
    m_unlit = std::ranges::none_of(m_session.scene().objects, gives_light);
    m_manipulator.follow_selection(m_frame.scene.get());
    request_frame();
}

void Viewport::request_frame() {
    const Projection view = projection();
    const NodePtr through = camera();
    m_request = m_live.request({.source = m_session.index().shared(),
                                .lens = view.lens,
                                .target = m_navigator.target(),
                                .camera = through,
                                .size = isVisible() ? (view.frame.size() * devicePixelRatioF()).toSize() : QSize(),
                                .headlight = m_options.headlight || m_unlit,
                                .grid = m_options.grid && !through,
                                .denoise = m_options.denoise,
                                .device = m_options.device,
                                .document = m_documents,
                                .reloads = m_reloads});
    update();
}

void Viewport::take_frame(const ViewFrame& frame) {
    if (frame.document != m_documents) return;
    if (frame.surfaces != m_frame.surfaces) {
        m_outline.reset();
        m_grid_drawn = false;
    }
    const bool rebuilt = frame.scene != m_frame.scene;
    m_frame = frame;
    if (rebuilt) m_manipulator.follow_selection(frame.scene.get());
    if (std::exchange(m_wants_framing, false)) frame_all();
    update();
    emit frame_shown();
}

void Viewport::set_options(const ViewportOptions& options) {
    m_options = options;
    m_manipulator.local_axes = options.local_axes;
    setCursor(options.inspect_rays ? Qt::CrossCursor : Qt::ArrowCursor);
    request_frame();
}

void Viewport::set_tool(Tool tool) {
    if (m_manipulator.drag()) end_mode(false);
    m_manipulator.tool = tool;
    update();
}

void Viewport::reload() {
    ++m_reloads;
    follow_scene();
}

void Viewport::navigate(const std::function<void(Navigator&)>& change) {
    if (camera()) {
        const Lens lens = projection().lens;
        const float ahead = dot(point_at(projection().frame.center()) - lens.pose.origin, lens.pose.z);
        Lens whole = lens;
        whole.half_height *= static_cast<float>(height() / projection().frame.height());
        m_navigator.adopt(whole, ahead > 0 ? ahead : m_navigator.distance());
        m_camera = ElementId::none;
        emit camera_changed();
    }
    m_wants_framing = false;
    change(m_navigator);
    request_frame();
    emit navigated();
}

void Viewport::frame_selection() {
    const Bounds box = selection_bounds(m_session, m_catalog, m_frame.scene.get());
    if (box.empty()) return frame_all();
    navigate([&](Navigator& view) { view.frame(box, static_cast<float>(width()) / static_cast<float>(height())); });
}

void Viewport::frame_all() {
    if (!m_frame.scene) return;
    navigate([&](Navigator& view) {
        view.frame(m_frame.scene->bounds(), static_cast<float>(width()) / static_cast<float>(height()));
    });
}

void Viewport::look_through(ElementId camera) {
    m_camera = camera;
    request_frame();
    emit camera_changed();
}

NodePtr Viewport::camera() const {
    const NodePtr node = m_session.index().find(m_camera);
    return node && node->kind == Kind::camera ? node : nullptr;
}

Projection Viewport::projection() const {
    const NodePtr through = camera();
    if (!through) return {m_navigator.lens(), rect()};
    QRect frame({}, film_size(m_catalog, *through).scaled(size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    frame.moveCenter(rect().center());
    return {lens_of(m_catalog, *through), frame};
}

std::optional<Gizmo> Viewport::gizmo() const {
    const bool own_camera = m_session.selection() == std::vector{m_camera};
    return m_options.inspect_rays || own_camera ? std::nullopt : m_manipulator.gizmo(projection());
}

std::optional<QPointF> Viewport::film_position(QPointF position) const {
    const QRectF frame = projection().frame;
    if (!m_frame.render || !frame.adjusted(0, 0, -0.01, -0.01).contains(position)) return std::nullopt;
    const QPointF inside = position - frame.topLeft();
    return QPointF(inside.x() / frame.width() * m_frame.picture.width(),
                   inside.y() / frame.height() * m_frame.picture.height());
}

std::optional<Pick> Viewport::pick(QPointF position) const {
    const std::optional<QPointF> film = film_position(position);
    return film ? m_frame.render->pick({static_cast<float>(film->x()), static_cast<float>(film->y())}) : std::nullopt;
}

NodePtr Viewport::object_at(QPointF position) const {
    const ElementId marker = marker_at(m_markers, projection(), position);
    if (marker != ElementId::none && marker != m_camera) return m_session.index().find(marker);
    const std::optional<Pick> hit = pick(position);
    return hit ? m_session.index().find(m_frame.scene->source().objects.at(hit->object)->origin.element) : nullptr;
}

Vec3 Viewport::point_at(QPointF position) const {
    if (const std::optional<Pick> hit = current() ? pick(position) : std::nullopt) return hit->position;
    const Projection view = projection();
    const Line ray = view.ray(position);
    const Vec3 level = ray.meet(m_navigator.target(), view.lens.pose.z).value_or(ray.at(m_navigator.distance()));
    const std::optional<Vec3> ground = ray.meet({}, {0, 1, 0});
    return ground && length(*ground - level) < 2 * m_navigator.distance() ? *ground : level;
}

void Viewport::show_rays(std::vector<InspectedRay> rays, int chosen) {
    m_rays = std::move(rays);
    m_chosen_ray = chosen;
    update();
}

Compass Viewport::compass() const { return {QPointF(width() - 54, 54), projection().lens.pose}; }

QString Viewport::caption() const {
    const NodePtr through = camera();
    QStringList parts{through                  ? tr("Camera: %1").arg(qt(display_name(*through)))
                      : m_navigator.parallel() ? tr("Orthographic")
                                               : tr("Perspective")};
    if (m_unlit || m_options.headlight)
        parts << (m_unlit ? tr("Headlight, as the scene has no light") : tr("Headlight"));
    if (m_frame.samples > 1 && current()) parts << tr("%1 samples").arg(m_frame.samples);
    return parts.join("  ·  ");
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Projection view = projection();
    painter.fillRect(rect(), QColor(24, 25, 28));
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    if (m_frame.surfaces) {
        painter.drawImage(view.frame, m_frame.picture);
        paint_grid(painter);
        paint_outline(painter);
    } else if (m_session.problems().empty()) {
        draw_caption(painter, rect(), Qt::AlignCenter, tr("Loading…"));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<ElementId>& selection = m_session.selection();
    for (const Marker& marker : m_markers) {
        if (marker.element != m_camera)
            draw_marker(painter, view, marker, std::ranges::find(selection, marker.element) != selection.end());
    }
    draw_rays(painter, view, m_rays, m_chosen_ray);
    const std::optional<GizmoDrag>& drag = m_manipulator.drag();
    if (const std::optional<Gizmo> shown = gizmo())
        draw_gizmo(painter, *shown, drag ? drag->grip : m_hovered, drag.has_value());
    compass().draw(painter);
    draw_caption(painter, rect(), Qt::AlignTop | Qt::AlignLeft, caption());
    QString hint;
    if (m_options.inspect_rays && m_rays.empty())
        hint = tr("Click a pixel to see its rays, then orbit to follow them.");
    if (m_mode == Mode::fly) hint = tr("W A S D to fly, Q and E for down and up, Shift for speed");
    if (drag)
        hint = drag->readout().isEmpty() ? tr("X, Y or Z holds an axis; type a number; Ctrl snaps; Esc cancels")
                                         : drag->readout();
    draw_caption(painter, rect(), Qt::AlignBottom | Qt::AlignHCenter, hint);
}

void Viewport::paint_grid(QPainter& painter) {
    if (m_frame.surfaces->ground.isNull() || camera()) return;
    if (const QSize pixels = size() * devicePixelRatioF(); m_grid.size() != pixels) {
        m_grid = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
        m_grid.setDevicePixelRatio(devicePixelRatioF());
        m_grid_drawn = false;
    }
    if (!std::exchange(m_grid_drawn, true)) {
        m_grid.fill(Qt::transparent);
        QPainter layer(&m_grid);
        layer.setRenderHint(QPainter::Antialiasing);
        // From where the picture was traced, so that the two move as one.
        draw_grid(layer, {m_frame.lens, rect()}, m_frame.target);
        layer.setCompositionMode(QPainter::CompositionMode_DestinationIn);
        layer.drawImage(rect(), m_frame.surfaces->ground);
    }
    painter.drawImage(0, 0, m_grid);
}

void Viewport::paint_outline(QPainter& painter) {
    if (m_session.selection().empty()) return;
    const QRectF frame = projection().frame;
    if (!m_outline) {
        const std::unordered_set<ElementId> selection(m_session.selection().begin(), m_session.selection().end());
        std::vector<bool> chosen;
        for (const NodePtr& object : m_frame.scene->source().objects)
            chosen.push_back(selection.contains(object->origin.element));
        const int thickness = std::max(1, qRound(1.6 * m_frame.picture.width() / frame.width()));
        m_outline = outline_of(*m_frame.surfaces, chosen, thickness, selection_color);
    }
    painter.drawImage(frame, *m_outline);
}

}  // namespace lucida::editor
