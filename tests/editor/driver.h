/// Works the editor's real window with mouse and keys.
#pragma once

#include "editor/scratch.h"
#include "ui/main_window.h"

#include <QApplication>
#include <QMenu>
#include <QMimeData>
#include <QTest>

namespace lucida::editor {

/// Generous, since it only matters when something is wrong.
inline constexpr int patience_ms = 100'000;

struct Driver {
    explicit Driver(Registry& registry, QSize size = {1100, 700}) : window(registry) {
        window.resize(size);
        window.show();
        window.activateWindow();
        wait_until([&] { return window.isActiveWindow(); });
    }

    static void wait_until(const std::function<bool()>& done) {
        if (!QTest::qWaitFor(done, patience_ms)) throw std::runtime_error("timed out");
    }

    /// The visible widget of this class and name.
    template <class Widget>
    Widget& find(const QString& name = {}) {
        QApplication::processEvents();
        for (Widget* widget : window.findChildren<Widget*>(name)) {
            if (widget->isVisible()) return *widget;
        }
        throw std::runtime_error(std::string("no ") + Widget::staticMetaObject.className() + ' ' + name.toStdString());
    }

    /// Until the viewport shows the scene as it is.
    void settle() {
        wait_until([&] { return !window.storage().loading() && viewport.current() && viewport.frame().surfaces; });
    }

    void open(const std::filesystem::path& file) {
        window.start(qt_path(file));
        settle();
    }

    void press(const QString& keys) {
        const QKeyCombination key = QKeySequence(keys)[0];
        window.activateWindow();
        wait_until([&] { return window.isActiveWindow(); });
        QTest::keyClick(window.windowHandle(), key.key(), key.keyboardModifiers());
    }

    /// Goes down from `menu`.
    static void choose(QMenu* menu, const QStringList& path) {
        menu->popup({});
        for (const QString& text : path) {
            const QList<QAction*> actions = menu->actions();
            const auto entry = std::ranges::find(actions, text, &QAction::text);
            if (entry == actions.end()) throw std::runtime_error("no menu entry " + text.toStdString());
            QMenu* inner = (*entry)->menu();
            menu->setActiveAction(*entry);
            QTest::keyClick(menu, Qt::Key_Return);
            menu = inner;
        }
    }

    void add(const QString& kind, const QString& type) { choose(window.findChild<QMenu*>("add_menu"), {kind, type}); }

    void type_into(const QString& field, const QString& text) {
        auto& line = find<QLineEdit>(field);
        QTest::mouseClick(&line, Qt::LeftButton);
        line.selectAll();
        QTest::keyClicks(&line, text);
        QTest::keyClick(&line, Qt::Key_Return);
    }

    static void drag(QWidget& widget, QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton,
                     Qt::KeyboardModifiers keys = {}) {
        QTest::mousePress(&widget, button, keys, from.toPoint());
        for (int step = 1; step <= 4; ++step) {
            const QPointF at = from + (to - from) * step / 4;
            QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, button, keys);
            QApplication::sendEvent(&widget, &move);
        }
        QTest::mouseRelease(&widget, button, keys, to.toPoint());
    }

    void drop(const QMimeData& data, QPoint in_viewport) {
        const QPoint at = viewport.mapTo(&window, in_viewport);
        QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QDropEvent drop(at, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &drop);
        QApplication::processEvents();
    }

    /// Calls `reply` with the next modal dialog of this class.
    template <class Dialog>
    void answer(const std::function<void(Dialog&)>& reply) {
        auto* poll = new QTimer(&window);
        QObject::connect(poll, &QTimer::timeout, poll, [poll, reply] {
            auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
            if (dialog == nullptr) return;
            poll->stop();
            reply(*dialog);
        });
        poll->start(5);
    }

    QPoint place_of(Vec3 point) const { return viewport.projection().project(point).value_or(QPointF()).toPoint(); }
    void click_at(Vec3 point, Qt::KeyboardModifiers keys = {}) {
        settle();
        QTest::mouseClick(&viewport, Qt::LeftButton, keys, place_of(point));
    }

    QPointF handle(Grip grip, double along = 0.5) const {
        for (const Handle& each : viewport.gizmo().value_or(Gizmo{}).handles()) {
            if (each.grip != grip) continue;
            if (each.line.size() > 2)
                return each.line[static_cast<qsizetype>(along * static_cast<double>(each.line.size() - 1))];
            return each.area.boundingRect().center();
        }
        throw std::runtime_error("no such handle");
    }

    NodePtr object(const char* id) const { return session.index().find_id(id); }
    const std::string& text() const { return text_of(session); }

    MainWindow window;
    Session& session = window.session();
    Viewport& viewport = *window.findChild<Viewport*>();
};

}  // namespace lucida::editor
