#include "ui/main_window.h"

#include "model/convert.h"
#include "ui/icons.h"
#include "ui/theme.h"
#include "ui/welcome_page.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>
#include <QTime>

namespace lucida::editor {

MainWindow::MainWindow(Registry& registry)
    : m_builder(registry),
      m_catalog(registry),
      m_commands(m_session, m_catalog, [this](const Parameter& parameter) { return m_files.pick(parameter); }),
      m_files(*this, m_session, m_storage, m_commands, registry),
      m_viewport(m_session, m_catalog, m_builder),
      m_render_page(m_session, m_storage, m_catalog, m_builder),
      m_inspector(m_session, m_catalog, [this](const Parameter& parameter) { return m_files.pick(parameter); }),
      m_materials(m_session, m_catalog, m_commands),
      m_xml(m_session, m_catalog),
      m_workspace(new QMainWindow),
      m_stack(new QStackedWidget) {
    setWindowIcon(icon("lucida", selection_color));
    setAcceptDrops(true);
    m_stack->addWidget(m_workspace);
    setCentralWidget(m_stack);
    arrange();
    make_menus();
    wire();
    m_default_layout = m_workspace->saveState();
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray())) resize(1500, 900);
    m_workspace->restoreState(settings.value("docks").toByteArray());
    show_title();
    show_problems();
}

MainWindow::~MainWindow() {
    // Widgets that lose the focus as they go would otherwise call back into views that are gone.
    if (QWidget* focused = focusWidget()) focused->clearFocus();
    m_session.history().disconnect();
    m_session.disconnect();
    m_pages.disconnect(this);
    delete m_stack->widget(1);
}

QDockWidget* MainWindow::dock(const QString& title, const char* name, QWidget* content) {
    auto* frame = new QDockWidget(title);
    frame->setObjectName(name);
    frame->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    frame->setWidget(content);
    return frame;
}

void MainWindow::arrange() {
    m_pages.setDocumentMode(true);
    m_pages.addTab(&m_viewport, tr("Scene"));
    m_pages.addTab(&m_render_page, tr("Render"));
    m_log.setObjectName("log");
    m_log.setReadOnly(true);
    m_log.setMaximumBlockCount(2000);

    QMainWindow& space = *m_workspace;
    space.setWindowFlags(Qt::Widget);
    space.setCentralWidget(&m_pages);
    space.setDockNestingEnabled(true);
    space.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QDockWidget* outliner = dock(tr("Outliner"), "outliner", &m_outliner);
    QDockWidget* inspector = dock(tr("Inspector"), "inspector", &m_inspector);
    QDockWidget* materials = dock(tr("Materials"), "materials", &m_materials);
    QDockWidget* xml = dock(tr("XML"), "xml", &m_xml);
    space.addDockWidget(Qt::LeftDockWidgetArea, outliner);
    space.addDockWidget(Qt::RightDockWidgetArea, inspector);
    space.addDockWidget(Qt::BottomDockWidgetArea, materials);
    space.addDockWidget(Qt::BottomDockWidgetArea, xml);
    space.tabifyDockWidget(xml, dock(tr("Rays"), "rays", &m_rays));
    space.tabifyDockWidget(xml, dock(tr("Log"), "log", &m_log));
    xml->raise();
    space.resizeDocks({outliner, inspector, materials, xml}, {240, 350, 530, 600}, Qt::Horizontal);
    space.resizeDocks({materials}, {260}, Qt::Vertical);

    QPalette red;
    red.setColor(QPalette::ButtonText, error_color);
    m_problem.setPalette(red);
    m_problem.setAutoRaise(true);
    m_problem.setMaximumWidth(800);
    statusBar()->addPermanentWidget(&m_problem);
    statusBar()->setSizeGripEnabled(false);
}

void MainWindow::raise_dock(const QWidget& content) {
    content.parentWidget()->show();
    content.parentWidget()->raise();
}

void MainWindow::wire() {
    connect(&m_session, &Session::warned, this, &MainWindow::log);
    connect(&m_catalog, &Catalog::warned, this, &MainWindow::log);
    connect(&m_files, &FileActions::informed, this, &MainWindow::log);
    connect(&m_files, &FileActions::filled, this, [this] {
        m_session.select({});
        toggle_camera_view();
    });
    connect(&m_catalog, &Catalog::reloaded, this,
            [this](const QString& library) { log(tr("Loaded %1").arg(library)); });
    connect(&m_render_page.job(), &FinalRender::saved, this,
            [this](const QString& file) { log(tr("Saved %1").arg(file)); });
    connect(&m_render_page, &RenderPage::command_wanted, this, &MainWindow::copy_command_line);
    connect(&m_storage, &Storage::state_changed, this, &MainWindow::show_title);
    connect(&m_session, &Session::problems_changed, this, &MainWindow::show_problems);
    connect(&m_session, &Session::changed, &m_rays, &RayPanel::clear);
    connect(&m_session, &Session::opened, this, [this] {
        leave_welcome();
        m_pages.setCurrentWidget(&m_viewport);
        m_viewport.setFocus();
        if (!m_session.resolves()) m_problem.click();
    });
    connect(&m_problem, &QToolButton::clicked, this, [this] {
        raise_dock(m_xml);
        if (const std::vector<Problem> problems = m_session.problems(); !problems.empty())
            m_xml.reveal(problems[0].origin);
    });

    const auto show_object_menu = [this](QPoint at) { m_object_menu->popup(at); };
    connect(&m_viewport, &Viewport::menu_wanted, this, show_object_menu);
    connect(&m_outliner, &Outliner::menu_wanted, this, show_object_menu);
    connect(&m_outliner, &Outliner::frame_wanted, &m_viewport, &Viewport::frame_selection);
    connect(&m_viewport, &Viewport::navigated, &m_materials, &MaterialPanel::yield);
    connect(&m_viewport, &Viewport::camera_changed, this,
            [this] { action("camera_view")->setChecked(m_viewport.camera() != nullptr); });
    connect(&m_viewport, &Viewport::pixel_chosen, this, [this](const ViewFrame& frame, QPoint pixel) {
        m_rays.inspect(frame, pixel);
        raise_dock(m_rays);
    });
    connect(&m_rays, &RayPanel::rays_changed, &m_viewport, &Viewport::show_rays);
}

void MainWindow::start(const QString& file) {
    if (m_files.offer_recovery()) return;
    if (file.isEmpty()) return welcome();
    m_files.use(QFileInfo(file).absoluteFilePath(), nullptr);
}

void MainWindow::welcome() {
    auto* page = new WelcomePage(m_catalog.registry, {action("new"), action("open")}, FileActions::recent_files());
    connect(page, &WelcomePage::example_chosen, &m_files, &FileActions::open_example);
    connect(page, &WelcomePage::recent_chosen, &m_files, &FileActions::open);
    connect(&m_session, &Session::changed, page, [this] { leave_welcome(); });
    m_stack->setCurrentIndex(m_stack->addWidget(page));
}

void MainWindow::leave_welcome() {
    QWidget* page = m_stack->widget(1);
    if (page == nullptr) return;
    m_stack->removeWidget(page);
    page->deleteLater();
}

void MainWindow::show_title() {
    setWindowTitle(qt_path(m_storage.path().filename()).replace("[*]", "[*][*]") + "[*] – Lucida");
    setWindowModified(m_storage.modified());
    m_workspace->setEnabled(!m_storage.loading());
    if (m_storage.loading()) statusBar()->showMessage(tr("Opening…"), 1000);
}

void MainWindow::show_problems() {
    const std::vector<Problem> problems = m_session.problems();
    m_problem.setVisible(!problems.empty());
    QStringList lines;
    for (const Problem& problem : problems) lines << describe(problem);
    if (!lines.empty())
        m_problem.setText(QString(lines[0]).replace('&', "&&") +
                          (lines.size() > 1 ? tr("  (and %1 more)").arg(lines.size() - 1) : ""));
    // Text that is being typed is wrong most of the time, which is no news.
    const QString all = lines.join('\n');
    if (m_session.resolves() && std::exchange(m_last_problem, all) != all && !all.isEmpty()) m_log.appendPlainText(all);
}

void MainWindow::log(const QString& message) {
    m_log.appendPlainText(QTime::currentTime().toString() + "  " + message);
    statusBar()->showMessage(message, 8000);
}

Spot MainWindow::spot() const {
    const Projection view = m_viewport.projection();
    const Vec3 point = m_viewport.point_at(view.frame.center());
    const float distance =
        view.lens.parallel ? m_viewport.navigator().distance() : length(point - view.lens.pose.origin);
    return {point, Matrix::from(view.lens.pose), max(distance, 1e-6F)};
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool keep_rendering =
        m_render_page.job().running() &&
        QMessageBox::question(this, "Lucida", tr("Stop the render and quit?")) != QMessageBox::Yes;
    if (keep_rendering || !m_files.may_discard()) return event->ignore();
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", m_workspace->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls() || m_materials.dragged(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QPoint at = event->position().toPoint();
    const auto over = [&](const QWidget& widget) {
        return widget.isVisible() && widget.rect().contains(widget.mapFrom(this, at));
    };
    NodePtr target;
    if (over(m_viewport)) target = m_viewport.object_at(m_viewport.mapFrom(this, at));
    if (over(m_outliner)) target = m_outliner.object_at(m_outliner.mapFrom(this, at));
    if (over(m_inspector)) target = m_session.active();
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (const NodePtr material = m_materials.dragged(*event->mimeData())) {
        if (!over(m_materials)) m_commands.assign(material, {&target, 1});
        return;
    }
    // Later, since the program that the files come from waits until this returns, and a question may be asked.
    QTimer::singleShot(
        0, this, [this, urls = event->mimeData()->urls(), element = target ? target->origin.element : ElementId::none] {
            for (const QUrl& url : urls) {
                if (url.isLocalFile()) m_files.use(url.toLocalFile(), m_session.index().find(element));
            }
        });
}

}  // namespace lucida::editor
