/// The widget for each type of parameter.
#pragma once

#include "model/factory.h"
#include "model/session.h"

#include <QWidget>

namespace lucida::editor {

struct ValueEditor {
    /// Most have one row, whose label is empty; a transform has three.
    std::vector<std::pair<QString, QWidget*>> rows;
    std::function<void(const Value&)> show;
};

/// `write` gets values of the type that `value_of` gives. A drag is a gesture of `session`.
ValueEditor make_value_editor(const Parameter& parameter, Session& session,
                              const std::function<void(const Value&)>& write, const FilePicker& pick_file);

/// Side by side, with equal widths.
QWidget* in_a_row(std::initializer_list<QWidget*> widgets);

}  // namespace lucida::editor
