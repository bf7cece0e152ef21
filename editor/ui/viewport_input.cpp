#include "ui/viewport.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>

namespace lucida::editor {

bool Viewport::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::ShortcutOverride:
            // During a drag or a flight, every key is the viewport's.
            if (m_mode != Mode::idle) event->accept();
            break;
        case QEvent::FocusOut:
            end_mode(m_mode != Mode::grab);
            break;
        case QEvent::Resize:
        case QEvent::Show:
        case QEvent::Hide:
        case QEvent::ScreenChangeInternal:
            request_frame();
            break;
        default:
            break;
    }
    return QWidget::event(event);
}

void Viewport::grab_selection() {
    if (!underMouse() || !gizmo()) return;
    setFocus();
    m_manipulator.begin(projection(), {}, m_pointer);
    m_mode = Mode::grab;
    update();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    if (m_manipulator.drag()) return end_mode(event->button() == Qt::LeftButton);
    if (m_mode != Mode::idle) return;
    m_pointer = event->position();
    m_button = event->button();
    m_mode = Mode::pressed;
}

void Viewport::start_drag(Qt::KeyboardModifiers modifiers) {
    const std::optional<Gizmo> shown =
        m_button == Qt::LeftButton && !modifiers.testFlag(Qt::AltModifier) ? gizmo() : std::nullopt;
    if (const std::optional<Grip> grip = shown ? shown->grip_at(m_pointer) : std::nullopt) {
        m_manipulator.begin(projection(), *grip, m_pointer);
        m_mode = Mode::gizmo;
    } else if (m_button == Qt::RightButton) {
        m_mode = Mode::fly;
    } else {
        m_mode = modifiers.testFlag(Qt::ShiftModifier)     ? Mode::pan
                 : modifiers.testFlag(Qt::ControlModifier) ? Mode::zoom
                                                           : Mode::orbit;
    }
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    const QPointF step = event->position() - m_pointer;
    if (m_mode == Mode::pressed) {
        if (step.manhattanLength() < 4) return;
        start_drag(event->modifiers());
    }
    m_pointer = event->position();
    const Vec2 offset{static_cast<float>(step.x() / height()), static_cast<float>(step.y() / height())};
    switch (m_mode) {
        case Mode::orbit:
            return navigate([&](Navigator& view) { view.orbit(offset); });
        case Mode::pan:
            return navigate([&](Navigator& view) { view.pan(offset); });
        case Mode::fly:
            return navigate([&](Navigator& view) { view.look_around(offset); });
        case Mode::zoom:
            return navigate([&](Navigator& view) { view.zoom(std::exp(3 * offset.y), view.target()); });
        case Mode::gizmo:
        case Mode::grab:
            m_manipulator.drag_to(m_pointer, m_options.snap != event->modifiers().testFlag(Qt::ControlModifier));
            return update();
        default:
            const std::optional<Gizmo> shown = gizmo();
            const std::optional<Grip> grip = shown ? shown->grip_at(m_pointer) : std::nullopt;
            if (std::exchange(m_hovered, grip) != grip) update();
    }
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != m_button || m_mode == Mode::grab) return;
    const bool clicked = m_mode == Mode::pressed;
    end_mode(true);
    if (clicked) click(*event);
}

void Viewport::click(const QMouseEvent& event) {
    if (event.button() == Qt::MiddleButton) return;
    if (const std::optional<Vec3> side = compass().direction_at(m_pointer)) {
        // The button that faces the viewer leads to the far side.
        const bool there = dot(*side, projection().lens.pose.z) < -0.999F;
        return navigate([&](Navigator& view) { view.look_along(there ? *side : -*side); });
    }
    if (m_options.inspect_rays && event.button() == Qt::LeftButton) {
        if (const auto film = film_position(m_pointer))
            emit pixel_chosen(m_frame, {static_cast<int>(film->x()), static_cast<int>(film->y())});
        return;
    }
    const NodePtr object = object_at(m_pointer);
    const ElementId element = object ? object->origin.element : ElementId::none;
    if (event.button() == Qt::RightButton) {
        if (object && std::ranges::count(m_session.selection(), element) == 0) m_session.select({element});
        emit menu_wanted(event.globalPosition().toPoint());
    } else if (!event.modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier)) {
        m_session.select(object ? std::vector{element} : std::vector<ElementId>{});
    } else if (object) {
        m_session.toggle(element);
    }
}

void Viewport::end_mode(bool keep) {
    if (m_manipulator.drag()) keep ? m_manipulator.finish() : m_manipulator.cancel();
    m_mode = Mode::idle;
    m_flight.stop();
    m_flight_keys.clear();
    update();
}

void Viewport::wheelEvent(QWheelEvent* event) {
    if (m_manipulator.drag()) return;
    const float factor = std::pow(0.85F, static_cast<float>(event->angleDelta().y()) / 120);
    navigate([&](Navigator& view) {
        // Toward the pointer, at the depth of what is orbited.
        const Line ray = projection().ray(event->position());
        view.zoom(factor, ray.meet(view.target(), view.lens().pose.z).value_or(view.target()));
    });
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape) return m_mode == Mode::idle ? m_session.select({}) : end_mode(false);
    if (m_manipulator.drag()) {
        const QChar letter = event->text().isEmpty() ? QChar() : event->text()[0];
        if (key == Qt::Key_Return || key == Qt::Key_Enter) end_mode(true);
        if (key >= Qt::Key_X && key <= Qt::Key_Z) {
            m_manipulator.constrain(
                {event->modifiers().testFlag(Qt::ShiftModifier) ? Grip::Kind::plane : Grip::Kind::axis,
                 key - Qt::Key_X});
        }
        if (QStringView(u"0123456789.,-\b").contains(letter)) m_manipulator.type(letter);
        return update();
    }
    if (m_mode == Mode::idle || m_button != Qt::RightButton) return QWidget::keyPressEvent(event);
    m_mode = Mode::fly;
    m_flight_keys.insert(key);
    if (m_flight.isActive()) return;
    m_flight.start(16, this);
    m_flight_clock.start();
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
    if (!event->isAutoRepeat()) m_flight_keys.erase(event->key());
}

void Viewport::timerEvent(QTimerEvent* /*event*/) {
    const auto along = [this](int more, int less) {
        return static_cast<float>(m_flight_keys.count(more)) - static_cast<float>(m_flight_keys.count(less));
    };
    const Vec3 direction{along(Qt::Key_A, Qt::Key_D), along(Qt::Key_E, Qt::Key_Q), along(Qt::Key_W, Qt::Key_S)};
    const float speed = m_flight_keys.contains(Qt::Key_Shift) ? 1.5F : 0.4F;
    const float seconds = static_cast<float>(m_flight_clock.restart()) / 1000;
    if (direction != Vec3{}) navigate([&](Navigator& view) { view.fly(direction * (speed * seconds)); });
}

}  // namespace lucida::editor
