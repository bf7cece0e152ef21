#include "model/storage.h"

#include "model/convert.h"

#include <QFile>
#include <QSaveFile>

#include <algorithm>
#include <variant>

namespace lucida::editor {
namespace {

std::optional<std::string> read_bytes(const std::filesystem::path& path) {
    QFile file(qt_path(path));
    return file.open(QIODevice::ReadOnly) ? std::optional(file.readAll().toStdString()) : std::nullopt;
}

}  // namespace

void write_atomically(const std::filesystem::path& file, std::string_view bytes) {
    QSaveFile output(qt_path(file));
    if (!output.open(QIODevice::WriteOnly) ||
        output.write(QByteArray::fromRawData(bytes.begin(), std::ssize(bytes))) < 0 || !output.commit()) {
        throw Refusal("Cannot write " + file.string() + ": " + output.errorString().toStdString());
    }
}

Storage::Storage(Session& session) : m_session(session) {
    // Editors save in several steps, so wait for the last.
    m_settle.setSingleShot(true);
    m_settle.setInterval(150);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settle, qOverload<>(&QTimer::start));
    connect(&m_settle, &QTimer::timeout, this, &Storage::check_disk);
    connect(&session, &Session::changed, this, [this] {
        if (m_on_disk.size() < m_session.document().files().size()) track_files();
        emit state_changed();
    });
    track_files();
}

void Storage::open(const std::filesystem::path& file) {
    load([file = absolute(file).lexically_normal()] { return Loaded{OpenScene(Document::open(file))}; }, false);
}

void Storage::open_untitled(const std::filesystem::path& file, std::function<std::string()> text) {
    load([file, text = std::move(text)] { return Loaded{OpenScene(Document::from_text(text(), file))}; }, true);
}

void Storage::restore(std::vector<Draft> drafts, bool untitled) {
    load(
        [drafts = std::move(drafts), untitled] {
            Document document = Document::from_text(drafts.at(0).second, drafts[0].first);
            std::vector<std::string> on_disk{untitled ? "" : read_bytes(drafts[0].first).value_or("")};
            for (const auto& [path, text] : std::span(drafts).subspan(1)) {
                if (!exists(path)) write_atomically(path, text);
                const std::size_t file = document.include(path, {});
                on_disk.push_back(document.files()[file].text);
                document.apply({difference(document, file, text)});
            }
            return Loaded{OpenScene(std::move(document)), std::move(on_disk)};
        },
        untitled);
}

void Storage::load(std::function<Loaded()> read, bool untitled) {
    using Result = std::variant<Loaded, QString>;
    ++m_loading;
    emit state_changed();
    m_background.run(
        [read = std::move(read)]() -> Result {
            try {
                Loaded loaded = read();
                for (const SourceFile& file : std::span(loaded.scene.document.files()).subspan(loaded.on_disk.size())) {
                    loaded.on_disk.push_back(file.text);
                }
                return loaded;
            } catch (const std::exception& error) {
                return qt(error.what());
            }
        },
        [this, untitled](Result result) {
            --m_loading;
            if (auto* loaded = std::get_if<Loaded>(&result)) {
                m_untitled = untitled;
                m_on_disk = std::move(loaded->on_disk);
                m_session.open(std::move(loaded->scene));
                track_files();
            } else {
                emit state_changed();
                emit failed(std::get<QString>(result));
            }
        });
}

void Storage::track_files() {
    const std::vector<SourceFile>& files = m_session.document().files();
    for (const SourceFile& file : std::span(files).subspan(m_on_disk.size())) m_on_disk.push_back(file.text);
    // A file that was replaced by renaming is no longer watched; its folder tells when it is back.
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.empty()) m_watcher.removePaths(old);
    for (const SourceFile& file : std::span(files).subspan(m_untitled ? 1 : 0)) {
        m_watcher.addPaths({qt_path(*file.path), qt_path(file.path->parent_path())});
    }
}

bool Storage::modified(std::size_t file) const {
    return file < m_on_disk.size() && m_session.document().files()[file].text != m_on_disk[file];
}

bool Storage::modified() const {
    for (std::size_t file = 0; file < m_on_disk.size(); ++file) {
        if (modified(file)) return true;
    }
    return false;
}

void Storage::save() {
    const std::vector<SourceFile>& files = m_session.document().files();
    for (std::size_t file = 0; file < files.size(); ++file) {
        if (!modified(file) && exists(*files[file].path)) continue;
        write_atomically(*files[file].path, files[file].text);
        m_on_disk[file] = files[file].text;
    }
    track_files();
    emit state_changed();
}

void Storage::save_as(const std::filesystem::path& file) {
    const std::filesystem::path target = absolute(file).lexically_normal();
    const Change change = target.parent_path() == path().parent_path() ? Change{} : rebased(target.parent_path());
    // Written first, so that a failure leaves the session as it was.
    Document moved = Document::from_text(m_session.document().files()[0].text);
    moved.apply(change);
    write_atomically(target, moved.files()[0].text);
    m_on_disk[0] = moved.files()[0].text;
    m_untitled = false;
    m_session.move_to(target, change);
    save();
}

Change Storage::rebased(const std::filesystem::path& folder) const {
    const Document& document = m_session.document();
    if (document.files()[0].error) throw Refusal("Mend the error in the XML pane before saving to another folder.");
    XmlEdit xml(document);
    const std::filesystem::path home = path().parent_path();
    // Names that we cannot rewrite, in included files or made of parameters, get a `<path>` to the old folder.
    bool needs_path = false;
    for (const ElementId element : xml.all({"string", "include", "spectrum", "path"})) {
        const std::string_view tag = xml.tag(element);
        const char* attribute = tag == "string" || tag == "path" ? "value" : "filename";
        if (!xml.attribute(element, attribute)) continue;
        const Element parsed = document.read_start_tag(element);
        std::string name = *parsed.find(attribute);
        std::ranges::replace(name, '\\', '/');
        std::error_code ignored;
        const bool at_home =
            !std::filesystem::path(name).is_absolute() && exists(home / name, ignored) &&
            (tag == "path" || (name.find('.') != std::string::npos && is_regular_file(home / name, ignored)));
        if (document.file_of(element) == 0 && at_home) {
            xml.set_attribute(element, attribute, escaped(name_from(folder, home / name)));
        } else if (name.find('$') != std::string::npos || (at_home && parsed.origin.file->parent_path() != home)) {
            needs_path |= tag != "string" || xml.attribute(element, "name").value_or("").starts_with("file");
        }
    }
    const std::vector<ElementId> children = document.children(document.files()[0].elements[0].id);
    if (needs_path && !children.empty()) {
        xml.insert_before(children[0], "<path value=\"" + escaped(name_from(folder, home)) + "\"/>");
    }
    return xml.finish();
}

void Storage::check_disk() {
    track_files();
    const bool had_edits = modified();
    const std::vector<SourceFile>& files = m_session.document().files();
    QString changed;
    for (std::size_t file = m_untitled ? 1 : 0; file < files.size(); ++file) {
        std::optional<std::string> bytes = read_bytes(*files[file].path);
        if (!bytes || *bytes == m_on_disk[file]) continue;
        m_on_disk[file] = std::move(*bytes);
        if (modified(file)) changed = qt_path(*files[file].path);
    }
    if (changed.isEmpty()) return;
    emit state_changed();
    if (had_edits) {
        emit conflicted(changed);
    } else {
        reload();
    }
}

void Storage::reload() {
    Change change;
    for (std::size_t file = m_untitled ? 1 : 0; file < m_on_disk.size(); ++file) {
        if (modified(file)) change.push_back(difference(m_session.document(), file, m_on_disk[file]));
    }
    if (!change.empty()) m_session.edit_text(tr("Reload"), change);
}

}  // namespace lucida::editor
