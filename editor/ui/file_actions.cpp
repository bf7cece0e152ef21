#include "ui/file_actions.h"

#include "model/convert.h"
#include "preview/thumbnails.h"

#include <lucida/scene/import.h>

#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QScopedValueRollback>
#include <QSettings>
#include <QStandardPaths>

#include <algorithm>

namespace lucida::editor {
namespace {

const QStringList image_suffixes{"png", "jpg", "jpeg", "exr", "hdr", "tga", "tif", "tiff", "bmp", "pfm", "webp"};

/// Without materials of its own, so that the scene can name the file itself.
bool is_bare_mesh(const std::filesystem::path& file, const std::string& suffix) {
    QFile contents(qt_path(file));
    if (suffix == "obj") return contents.open(QIODevice::ReadOnly) && !contents.read(1 << 16).contains("mtllib");
    return suffix == "ply" || suffix == "serialized";
}

}  // namespace

FileActions::FileActions(QWidget& window, Session& session, Storage& storage, Commands& commands, Registry& registry)
    : m_window(window),
      m_session(session),
      m_storage(storage),
      m_commands(commands),
      m_registry(registry),
      m_recovery(session, storage) {
    connect(&session, &Session::opened, this, &FileActions::remember);
    connect(&storage, &Storage::conflicted, this, &FileActions::ask_to_reload, Qt::QueuedConnection);
    connect(&storage, &Storage::failed, this, [this](const QString& message) {
        ask(tr("The scene cannot be opened."), message, QMessageBox::Ok, QMessageBox::Ok);
    });
}

int FileActions::ask(const QString& question, const QString& detail, int buttons, int preferred) {
    QMessageBox box(QMessageBox::Warning, "Lucida", question, QMessageBox::StandardButtons(buttons), &m_window);
    box.setTextFormat(Qt::PlainText);
    box.setInformativeText("<p>" + detail.toHtmlEscaped());
    box.setDefaultButton(static_cast<QMessageBox::StandardButton>(preferred));
    return box.exec();
}

QString FileActions::folder() const {
    const QStringList recent = recent_files();
    if (!m_storage.untitled()) return qt_path(m_storage.path().parent_path());
    return recent.empty() ? QDir::homePath() : QFileInfo(recent[0]).path();
}

QStringList FileActions::recent_files() {
    QStringList files = QSettings().value("recent").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void FileActions::remember() {
    if (m_storage.untitled()) return;
    QStringList files = recent_files();
    files.removeAll(qt_path(m_storage.path()));
    files.prepend(qt_path(m_storage.path()));
    QSettings().setValue("recent", files.mid(0, 10));
}

void FileActions::new_scene(const QString& template_name) {
    if (may_discard())
        m_storage.open_untitled(path_of(folder()) / "untitled.xml",
                                [template_name] { return resource_text(template_name); });
}

void FileActions::ask_and_open() {
    const QString file =
        QFileDialog::getOpenFileName(&m_window, tr("Open Scene"), folder(), tr("Scenes (*.xml);;All files (*)"));
    if (!file.isEmpty()) open(file);
}

void FileActions::open(const QString& file) {
    if (may_discard()) m_storage.open(path_of(file));
}

void FileActions::open_example(const QString& file) {
    if (may_discard())
        m_storage.open_untitled(path_of(file), [file] { return Document::open(path_of(file)).files()[0].text; });
}

void FileActions::ask_and_import() {
    const QString file = QFileDialog::getOpenFileName(
        &m_window, tr("Import"), folder(),
        tr("Models and scenes (*.glb *.gltf *.obj *.fbx *.ply *.stl *.xml);;All files (*)"));
    if (!file.isEmpty()) import(path_of(file));
}

void FileActions::use(const QString& file, const NodePtr& target) {
    const QString suffix = QFileInfo(file).suffix().toLower();
    if (suffix == "xml") return open(file);
    if (image_suffixes.contains(suffix)) return m_commands.use_image(path_of(file), target);
    import(path_of(file));
}

void FileActions::import(const std::filesystem::path& file) {
    const std::string suffix = qt_path(file.extension()).mid(1).toLower().toStdString();
    if (is_bare_mesh(file, suffix)) return m_commands.add_mesh(file, suffix);
    // A model's meshes and images are written out beside the scene, which an untitled one cannot offer.
    const std::filesystem::path home =
        !m_storage.untitled() ? m_storage.path()
                              : path_of(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) /
                                    "imports" / file.filename();
    const Staging staging = m_session.scene().objects.empty() ? Staging::complete : Staging::as_is;
    using Result = std::variant<ResolvedScene, QString>;
    emit informed(tr("Importing %1").arg(qt_path(file)));
    m_background.run(
        [this, file, suffix, home, staging]() -> Result {
            try {
                if (suffix != "xml") {
                    create_directories(home.parent_path());
                    return import_model(m_registry, file, home, staging);
                }
                Document document = Document::open(file);
                return resolve(document);
            } catch (const std::exception& error) {
                return qt(error.what());
            }
        },
        [this, staging](const Result& result) {
            if (const auto* failure = std::get_if<QString>(&result)) {
                ask(tr("The file cannot be imported."), *failure, QMessageBox::Ok, QMessageBox::Ok);
                return;
            }
            const auto& scene = std::get<ResolvedScene>(result);
            for (const std::string& warning : scene.warnings) emit informed(qt(warning));
            m_commands.merge(scene, tr("Import"));
            if (staging == Staging::complete) emit filled();
        });
}

bool FileActions::attempt(const std::function<void()>& write) {
    try {
        write();
    } catch (const std::runtime_error& error) {
        ask(tr("The scene was not saved."), qt(error.what()), QMessageBox::Ok, QMessageBox::Ok);
        return false;
    }
    remember();
    emit informed(tr("Saved %1").arg(qt_path(m_storage.path())));
    return true;
}

bool FileActions::save() {
    // What is typed into a field counts, though it was never confirmed.
    if (auto* field = qobject_cast<QLineEdit*>(m_window.focusWidget())) field->clearFocus();
    return m_storage.untitled() ? save_as() : attempt([this] { m_storage.save(); });
}

bool FileActions::save_as() {
    QFileDialog dialog(&m_window, tr("Save Scene As"), QDir(folder()).filePath(qt_path(m_storage.path().filename())),
                       tr("Scenes (*.xml)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("xml");
    return dialog.exec() == QDialog::Accepted &&
           attempt([&] { m_storage.save_as(path_of(dialog.selectedFiles().at(0))); });
}

bool FileActions::may_discard() {
    if (auto* field = qobject_cast<QLineEdit*>(m_window.focusWidget())) field->clearFocus();
    if (!m_storage.modified()) return true;
    const int answer =
        ask(tr("Save the changes to %1?").arg(qt_path(m_storage.path().filename())), tr("They are lost if you do not."),
            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileActions::offer_recovery() {
    while (std::optional<Recovery::Orphan> orphan = Recovery::find_orphan()) {
        const int answer =
            ask(tr("Restore the unsaved changes to %1?").arg(qt_path(orphan->drafts[0].first.filename())),
                tr("The editor ended before they were saved. Cancel keeps them for the next start."),
                QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Yes);
        if (answer == QMessageBox::Yes) m_recovery.adopt(*orphan);
        if (answer != QMessageBox::Discard) return answer == QMessageBox::Yes;
        Recovery::discard(*orphan);
    }
    return false;
}

void FileActions::ask_to_reload(const QString& file) {
    if (m_asking) return;
    const QScopedValueRollback guard(m_asking, true);
    const int answer = ask(tr("%1 has changed on disk. Load it?").arg(QFileInfo(file).fileName()),
                           tr("It would replace your unsaved edits; Undo brings them back."),
                           QMessageBox::Yes | QMessageBox::No, QMessageBox::No);
    if (answer == QMessageBox::Yes) m_storage.reload();
}

std::filesystem::path FileActions::pick(const Parameter& parameter) {
    return path_of(QFileDialog::getOpenFileName(&m_window, qt(parameter.help), folder()));
}

}  // namespace lucida::editor
