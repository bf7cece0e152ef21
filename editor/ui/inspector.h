/// The active object's name and form.
#pragma once

#include "ui/form.h"

#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

namespace lucida::editor {

class Inspector : public QWidget {
    Q_OBJECT

public:
    Inspector(Session& session, const Catalog& catalog, FilePicker pick_file);

    QSize sizeHint() const override { return {350, 500}; }

private:
    void refresh();

    FormContext m_context;
    QLabel m_icon;
    QLineEdit m_name;
    QScrollArea m_scroll;
    Form* m_form = nullptr;
    std::optional<std::string> m_shape;
};

}  // namespace lucida::editor
