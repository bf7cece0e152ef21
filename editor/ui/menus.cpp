#include "model/convert.h"

#include "model/pose.h"
#include "ui/icons.h"
#include "ui/main_window.h"
#include "ui/theme.h"
#include "ui/welcome_page.h"

#include <lucida/render/denoise.h>

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTabBar>
#include <QToolBar>

namespace lucida::editor {
namespace {

struct Entry {
    const char* name;
    QString text;
    QList<QKeySequence> keys{};
    const char* picture = nullptr;
};

QAction* add(QMenu* menu, const Entry& entry, const std::function<void()>& act) {
    QAction* action = menu->addAction(entry.text, menu, act);
    action->setObjectName(entry.name);
    action->setShortcuts(entry.keys);
    if (entry.picture != nullptr) action->setIcon(icon(entry.picture));
    if (!entry.keys.empty())
        action->setToolTip(action->iconText() + "  (" + entry.keys[0].toString(QKeySequence::NativeText) + ')');
    return action;
}

QAction* add_switch(QMenu* menu, const Entry& entry, bool on, const std::function<void()>& act) {
    QAction* action = add(menu, entry, act);
    action->setCheckable(true);
    action->setChecked(on);
    action->setIconVisibleInMenu(false);
    return action;
}

QString menu_text(QString text) { return text.replace('&', "&&"); }

}  // namespace

QAction* MainWindow::action(const char* name) const { return findChild<QAction*>(name); }

void MainWindow::make_menus() {
    make_file_menu();
    make_edit_menu();
    m_add_menu = menuBar()->addMenu(tr("&Add"));

    m_add_menu->setObjectName("add_menu");
    connect(m_add_menu, &QMenu::aboutToShow, this, &MainWindow::fill_add_menu);
    addAction(tr("Add"), QKeySequence("Shift+A"), this, [this] { m_add_menu->popup(QCursor::pos()); });
    make_view_menu();
    make_render_menu();

    QMenu* window = menuBar()->addMenu(tr("&Window"));
    for (const QDockWidget* frame : m_workspace->findChildren<QDockWidget*>())
        window->addAction(frame->toggleViewAction());
    window->addSeparator();
    add(window, {"reset_layout", tr("Reset Layout")}, [this] { m_workspace->restoreState(m_default_layout); });
    add_switch(window, {"dark", tr("Dark Theme")}, theme_is_dark(), [] {
        apply_theme(!theme_is_dark());
        QSettings().setValue("dark", theme_is_dark());
    });
    add(menuBar()->addMenu(tr("&Help")), {"controls", tr("Mouse and Keys"), {QKeySequence::HelpContents}},
        [this] { QMessageBox::about(this, tr("Mouse and Keys"), qt(resource_text("controls.html"))); });

    m_object_menu = new QMenu(this);
    m_object_menu->addMenu(m_add_menu);
    for (const char* name : {"rename", "duplicate", "copy", "paste", "group", "hide", "delete", "frame"})
        m_object_menu->addAction(action(name));
    make_tool_bar();
}

void MainWindow::make_file_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    add(menu, {"new", tr("&New Scene"), {QKeySequence::New}, "add"}, [this] { m_files.new_scene("starter.xml"); });
    add(menu, {"new_empty", tr("New &Empty Scene"), {QKeySequence("Ctrl+Shift+N")}},
        [this] { m_files.new_scene("empty.xml"); });
    add(menu, {"open", tr("&Open…"), {QKeySequence::Open}, "open"}, [this] { m_files.ask_and_open(); });
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : FileActions::recent_files())
            recent->addAction(menu_text(file), this, [this, file] { m_files.open(file); });
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* examples = menu->addMenu(tr("Open E&xample"));
    for (const QFileInfo& file : QDir(examples_folder()).entryInfoList({"*.xml"}, QDir::Files)) {
        examples->addAction(menu_text(file.baseName()), this, [this, file] { m_files.open_example(file.filePath()); });
    }
    add(menu, {"import", tr("&Import…"), {QKeySequence("Ctrl+I")}}, [this] { m_files.ask_and_import(); });
    add(menu, {"reload", tr("Re&load Meshes and Images"), {QKeySequence("F5")}}, [this] { m_viewport.reload(); });
    menu->addSeparator();
    add(menu, {"save", tr("&Save"), {QKeySequence::Save}, "save"}, [this] { m_files.save(); });
    add(menu, {"save_as", tr("Save &As…"), {QKeySequence("Ctrl+Shift+S")}}, [this] { m_files.save_as(); });
    menu->addSeparator();
    add(menu, {"quit", tr("&Quit"), {QKeySequence("Ctrl+Q")}}, [this] { close(); });
}

void MainWindow::make_edit_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    const auto add_history = [menu](QAction* step, const char* name, const QList<QKeySequence>& keys) {
        step->setObjectName(name);
        step->setIcon(icon(name));
        step->setShortcuts(keys);
        menu->addAction(step);
    };
    add_history(m_session.history().createUndoAction(menu), "undo", {QKeySequence("Ctrl+Z")});
    add_history(m_session.history().createRedoAction(menu), "redo",
                {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu->addSeparator();
    const auto copy = [this] { QApplication::clipboard()->setText(qt(m_commands.copy())); };
    add(menu, {"cut", tr("Cu&t"), {QKeySequence::Cut}}, [this, copy] {
        copy();
        m_commands.remove();
    });
    add(menu, {"copy", tr("&Copy"), {QKeySequence::Copy}}, copy);
    add(menu, {"paste", tr("&Paste"), {QKeySequence::Paste}},
        [this] { m_commands.paste(QApplication::clipboard()->text().toStdString()); });
    add(menu, {"duplicate", tr("D&uplicate"), {QKeySequence("Shift+D"), QKeySequence("Ctrl+D")}}, [this] {
        m_commands.duplicate();
        m_viewport.grab_selection();
    });
    add(menu, {"delete", tr("&Delete"), {QKeySequence("Del"), QKeySequence("X")}}, [this] { m_commands.remove(); });
    add(menu, {"rename", tr("Re&name"), {QKeySequence("F2")}}, [this] {
        raise_dock(m_outliner);
        m_outliner.rename_active();
    });
    add(menu, {"group", tr("&Group"), {QKeySequence("Ctrl+G")}}, [this] { m_commands.group(); });
    add(menu, {"hide", tr("&Hide or Show"), {QKeySequence("H")}}, [this] { m_commands.toggle_hidden(); });
    add(menu, {"show_all", tr("Show All"), {QKeySequence("Alt+Shift+H")}}, [this] { m_commands.show_all(); });
    menu->addSeparator();
    add(menu, {"select_all", tr("Select &All"), {QKeySequence::SelectAll, QKeySequence("A")}},
        [this] { m_commands.select_all(); });
    add(menu, {"find", tr("&Find Object"), {QKeySequence::Find}}, [this] {
        raise_dock(m_outliner);
        m_outliner.start_search();
    });
    menu->addSeparator();
    auto* tools = new QActionGroup(menu);
    const auto add_tool = [&](const char* name, const QString& text, const char* key, Tool tool) {
        tools->addAction(add_switch(menu, {name, text, {QKeySequence(key)}, name}, tool == Tool::move, [this, tool] {
            m_viewport.set_tool(tool);
            m_viewport.grab_selection();
        }));
    };
    add_tool("move", tr("Move"), "G", Tool::move);
    add_tool("rotate", tr("Rotate"), "R", Tool::rotate);
    add_tool("scale", tr("Scale"), "S", Tool::scale);
    add_switch(menu, {"snap", tr("Snap"), {}, "snap"}, false, [this] { apply_view_options(); });
    add_switch(menu, {"local", tr("Use the Object's Axes"), {}, "local"}, false, [this] { apply_view_options(); });

    const auto enable = [this, needs = QList{action("cut"), action("copy"), action("duplicate"), action("delete"),
                                             action("rename"), action("group"), action("hide")}] {
        for (QAction* needy : needs) needy->setEnabled(!m_session.selection().empty());
    };
    connect(&m_session, &Session::selection_changed, this, enable);
    enable();
}

void MainWindow::fill_add_menu() {
    qDeleteAll(m_add_menu->findChildren<QMenu*>());
    for (const Kind kind :
         {Kind::primitive, Kind::light, Kind::camera, Kind::material, Kind::texture, Kind::medium, Kind::integrator}) {
        QMenu* menu = m_add_menu->addMenu(icon(kind), plural_name(kind));
        menu->setToolTipsVisible(true);
        for (const std::string& type : m_catalog.registry.types(kind)) {
            const Declaration* declaration = m_catalog.find(kind, type);
            if (declaration == nullptr) continue;
            QAction* entry =
                menu->addAction(qt(type), this, [this, kind, type] { m_commands.add(kind, type, spot()); });
            entry->setToolTip("<p>" + qt(declaration->summary).toHtmlEscaped());
        }
        menu->setEnabled(!menu->isEmpty());
    }
}

void MainWindow::make_view_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    add(menu, {"frame", tr("&Frame Selection"), {QKeySequence("F"), QKeySequence(Qt::Key_Period)}, "frame"},
        [this] { m_viewport.frame_selection(); });
    add(menu, {"frame_all", tr("Frame &All"), {QKeySequence("Home")}}, [this] { m_viewport.frame_all(); });
    QMenu* sides = menu->addMenu(tr("&Side"));
    const auto add_side = [&](const QString& text, const char* key, Vec3 direction) {
        add(sides, {"side", text, {QKeySequence(key)}},
            [this, direction] { m_viewport.navigate([&](Navigator& view) { view.look_along(direction); }); });
    };
    add_side(tr("Front"), "1", {0, 0, -1});
    add_side(tr("Back"), "Ctrl+1", {0, 0, 1});
    add_side(tr("Right"), "3", {-1, 0, 0});
    add_side(tr("Left"), "Ctrl+3", {1, 0, 0});
    add_side(tr("Top"), "7", {0, -1, 0});
    add_side(tr("Bottom"), "Ctrl+7", {0, 1, 0});
    add(menu, {"parallel", tr("Perspective or &Orthographic"), {QKeySequence("5")}},
        [this] { m_viewport.navigate([](Navigator& view) { view.set_parallel(!view.parallel()); }); });
    menu->addSeparator();
    add_switch(menu, {"camera_view", tr("&Camera View"), {QKeySequence("0")}, "sensor"}, false,
               [this] { toggle_camera_view(); });
    QMenu* cameras = menu->addMenu(tr("Look &Through"));
    connect(menu, &QMenu::aboutToShow, this, [this, cameras] { fill_camera_menu(cameras); });
    add(menu, {"camera_from_view", tr("Set Camera from &View"), {QKeySequence("Ctrl+Alt+0")}},
        [this] { set_camera_from_view(); });
    menu->addSeparator();
    const auto apply = [this] { apply_view_options(); };
    add_switch(menu, {"grid", tr("&Grid"), {}, "grid"}, true, apply);
    add_switch(menu, {"headlight", tr("&Headlight"), {QKeySequence("L")}, "headlight"}, false, apply);
    add_switch(menu, {"denoise", tr("&Denoise"), {QKeySequence("N")}, "denoise"}, false, apply)
        ->setEnabled(can_denoise(m_catalog.registry));
    add_switch(menu, {"inspect_rays", tr("Inspect &Rays"), {QKeySequence("I")}, "rays"}, false, [this] {
        apply_view_options();
        m_rays.clear();
    });
}

void MainWindow::fill_camera_menu(QMenu* menu) {
    menu->clear();
    for (const NodePtr& camera : m_session.index().top_level(Kind::camera)) {
        menu->addAction(menu_text(qt(display_name(*camera))), this,
                        [this, element = camera->origin.element] { m_viewport.look_through(element); });
    }
    menu->setEnabled(!menu->isEmpty());
}

void MainWindow::apply_view_options() {
    const auto on = [this](const char* name) { return action(name)->isChecked(); };
    const Device device = on("gpu") ? Device::cuda : Device::cpu;
    m_viewport.set_options(
        {on("grid"), on("headlight"), on("denoise"), on("snap"), on("local"), on("inspect_rays"), device});
    m_render_page.set_device(device);
}

void MainWindow::switch_device() {
    try {
        if (action("gpu")->isChecked()) require_device(Device::cuda);
    } catch (const DeviceError& error) {
        action("gpu")->setChecked(false);
        log(qt(error.what()));
    }
    apply_view_options();
}

NodePtr MainWindow::likely_camera() const {
    if (NodePtr active = m_session.active(); active && active->kind == Kind::camera) return active;
    const std::vector<NodePtr> cameras = m_session.index().top_level(Kind::camera);
    return cameras.empty() ? nullptr : cameras[0];
}

void MainWindow::toggle_camera_view() {
    if (m_viewport.camera()) return m_viewport.navigate([](Navigator& /*view*/) {});
    const NodePtr camera = likely_camera();
    m_viewport.look_through(camera ? camera->origin.element : ElementId::none);
    if (!camera) log(tr("The scene has no camera. View > Set Camera from View makes one."));
}

void MainWindow::set_camera_from_view() {
    if (m_viewport.camera()) return;
    if (!likely_camera()) m_commands.add(Kind::camera, "perspective", spot());
    if (const NodePtr camera = likely_camera()) {
        // A parallel camera's scale is its field of view.
        const Vec3d scale = Pose::of(Placement(m_catalog, camera).pose()).scale;
        m_commands.move_camera(camera, Matrix::from(m_viewport.projection().lens.pose) *
                                           Matrix::scaling({std::abs(scale[0]), scale[1], scale[2]}));
        m_viewport.look_through(camera->origin.element);
    }
}

void MainWindow::make_render_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Render"));
    add(menu, {"render", tr("&Render"), {QKeySequence("F12")}, "render"}, [this] {
        leave_welcome();
        m_pages.setCurrentWidget(&m_render_page);
        m_render_page.start(m_viewport.camera());
    });
    add(menu, {"cancel_render", tr("&Cancel Render"), {QKeySequence("Shift+F12")}, "stop"},
        [this] { m_render_page.job().cancel(); });
    add_switch(menu, {"gpu", tr("Use the &GPU"), {}, "gpu"}, false, [this] { switch_device(); });
    add(menu, {"switch_page", tr("Switch between Scene and Render"), {QKeySequence("F11")}},
        [this] { m_pages.setCurrentIndex(1 - m_pages.currentIndex()); });
    add(menu, {"save_image", tr("&Save Image…"), {QKeySequence("Ctrl+Alt+S")}}, [this] { m_render_page.save_image(); });
    add(menu, {"copy_command", tr("Copy as Command &Line"), {}, "terminal"}, [this] { copy_command_line(); });
}

void MainWindow::copy_command_line() {
    if (m_storage.untitled() || m_storage.modified()) {
        const auto answer =
            QMessageBox::question(this, "Lucida", tr("The command renders the scene's file. Save the scene first?"),
                                  QMessageBox::Save | QMessageBox::Cancel);
        if (answer != QMessageBox::Save || !m_files.save()) return;
    }
    QApplication::clipboard()->setText(m_render_page.command());
    log(tr("Copied: %1").arg(m_render_page.command()));
}

void MainWindow::make_tool_bar() {
    auto* bar = new QToolBar;
    bar->setIconSize({18, 18});
    auto* adder = new QToolButton;
    adder->setIcon(icon("add"));
    adder->setText(tr("Add"));
    adder->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(adder, &QToolButton::clicked, this,
            [this, adder] { m_add_menu->popup(adder->mapToGlobal(adder->rect().bottomLeft())); });
    bar->addWidget(adder);
    using Names = std::initializer_list<const char*>;
    for (const Names group :
         {Names{"undo", "redo"}, Names{"move", "rotate", "scale", "snap", "local"},
          Names{"frame", "camera_view", "grid", "headlight", "denoise", "inspect_rays"}, Names{"gpu", "render"}}) {
        bar->addSeparator();
        for (const char* name : group) bar->addAction(action(name));
    }
    qobject_cast<QToolButton*>(bar->widgetForAction(action("render")))
        ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_pages.setCornerWidget(bar);
    m_pages.setMinimumWidth(m_pages.tabBar()->sizeHint().width() + bar->sizeHint().width());
}

}  // namespace lucida::editor
