/// Files for the editor's tests.
#pragma once

#include "model/convert.h"
#include "model/storage.h"

#include <QFile>
#include <QTemporaryDir>

namespace lucida::editor {

struct Scratch {
    std::filesystem::path path(const std::string& name) const { return path_of(folder.path()) / name; }

    std::filesystem::path write(const std::string& name, std::string_view text) const {
        create_directories(path(name).parent_path());
        write_atomically(path(name), text);
        return path(name);
    }

    std::string read(const std::string& name) const {
        QFile file(qt_path(path(name)));
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    }

    QTemporaryDir folder;
};

inline std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
    return text.replace(text.find(old), old.size(), fresh);
}

inline const std::string& text_of(const Session& session) { return session.document().files()[0].text; }

}  // namespace lucida::editor
