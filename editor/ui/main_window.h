/// Puts the session and its views together.
#pragma once

#include "ui/file_actions.h"
#include "ui/inspector.h"
#include "ui/material_panel.h"
#include "ui/outliner.h"
#include "ui/ray_panel.h"
#include "ui/render_page.h"
#include "ui/viewport.h"
#include "ui/xml_pane.h"

#include <QMainWindow>
#include <QStackedWidget>
#include <QToolButton>

namespace lucida::editor {

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Registry& registry);
    ~MainWindow() override;

    /// Offers work from a crash, or else opens `file`, or else shows the examples.
    void start(const QString& file);

    Session& session() { return m_session; }
    const Catalog& catalog() const { return m_catalog; }
    Storage& storage() { return m_storage; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void arrange();
    QDockWidget* dock(const QString& title, const char* name, QWidget* content);
    void raise_dock(const QWidget& content);
    void wire();
    void welcome();
    void leave_welcome();
    void show_title();
    void show_problems();
    void log(const QString& message);
    Spot spot() const;

    // These stand in menus.cpp.
    void make_menus();
    void make_file_menu();
    void make_edit_menu();
    void make_view_menu();
    void make_render_menu();
    void make_tool_bar();
    void fill_add_menu();
    void fill_camera_menu(QMenu* menu);
    void apply_view_options();
    void switch_device();
    /// The selected camera, or else the first; null if there is none.
    NodePtr likely_camera() const;
    void toggle_camera_view();
    void set_camera_from_view();
    void copy_command_line();
    QAction* action(const char* name) const;

    SceneBuilder m_builder;
    Catalog m_catalog;
    Session m_session;
    Storage m_storage{m_session};
    Commands m_commands;
    FileActions m_files;

    QTabWidget m_pages;
    Viewport m_viewport;
    RenderPage m_render_page;
    Outliner m_outliner{m_session};
    Inspector m_inspector;
    MaterialPanel m_materials;
    XmlPane m_xml;
    RayPanel m_rays;
    QPlainTextEdit m_log;
    QToolButton m_problem;

    /// The docks live in a window of their own, which the welcome page can stand in for.
    QMainWindow* m_workspace;
    QStackedWidget* m_stack;
    QMenu* m_add_menu = nullptr;
    QMenu* m_object_menu = nullptr;
    QByteArray m_default_layout;
    QString m_last_problem;
};

}  // namespace lucida::editor
