/// Between core's UTF-8 and Qt's strings.
#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace lucida::editor {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }
inline QString qt_path(const std::filesystem::path& path) { return qt(path.native()); }
inline std::filesystem::path path_of(const QString& name) { return name.toStdString(); }

/// "int_ior" gives "Int IOR".
inline QString title_of(std::string_view name) {
    const QString words =
        QString(' ' + qt(name).replace('_', ' ') + ' ').replace(" ior ", " IOR ").replace(" fov ", " FOV ").trimmed();
    return words.left(1).toUpper() + words.mid(1);
}

}  // namespace lucida::editor
