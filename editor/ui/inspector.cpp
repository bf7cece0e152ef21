#include "ui/inspector.h"

#include "model/convert.h"
#include "ui/icons.h"

#include <QGridLayout>
#include <QScrollBar>

namespace lucida::editor {

Inspector::Inspector(Session& session, const Catalog& catalog, FilePicker pick_file)
    : m_context{session, catalog, std::move(pick_file)} {
    m_name.setObjectName("id");
    m_name.setAccessibleName(tr("Name"));
    m_scroll.setWidgetResizable(true);
    m_scroll.setFrameShape(QFrame::NoFrame);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(&m_icon, 0, 0);
    layout->addWidget(&m_name, 0, 1);
    layout->addWidget(&m_scroll, 1, 0, 1, 2);
    layout->setColumnStretch(1, 1);

    connect(&m_name, &QLineEdit::editingFinished, this, [this, &session] {
        const NodePtr node = session.active();
        if (!node || !m_name.isModified()) return;
        m_name.setModified(false);
        session.edit(tr("Rename"), [&](SceneEdit& edit) { edit.rename(*node, m_name.text().trimmed().toStdString()); });
        refresh();
    });
    connect(&session, &Session::changed, this, &Inspector::refresh);
    connect(&session, &Session::selection_changed, this, &Inspector::refresh);
    connect(&catalog, &Catalog::reloaded, this, [this] {
        m_shape.reset();
        refresh();
    });
    refresh();
}

void Inspector::refresh() {
    const NodePtr node = m_context.session.active();
    m_icon.setVisible(node != nullptr);
    m_name.setVisible(node != nullptr);
    if (node) {
        m_icon.setPixmap(icon(node->kind).pixmap({20, 20}, devicePixelRatioF()));
        m_name.setPlaceholderText(qt(display_name(*node)));
        m_name.setText(qt(node->id));
    }
    if (std::string shape = node ? Form::shape_of(m_context.catalog, *node) : ""; shape != m_shape) {
        m_shape = std::move(shape);
        auto* page = new QWidget;
        auto* layout = new QVBoxLayout(page);
        layout->setContentsMargins({});
        m_form = node ? new Form(m_context, node, {}, 0) : nullptr;
        if (m_form != nullptr) {
            layout->addWidget(m_form);
            layout->addStretch();
            m_form->refresh();
        } else {
            auto* hint = new QLabel(tr("Select an object to edit it."));
            hint->setForegroundRole(QPalette::PlaceholderText);
            layout->addWidget(hint, 1, Qt::AlignCenter);
        }
        // One of the old page's widgets may be the one that is making this edit.
        const int scrolled = m_scroll.verticalScrollBar()->value();
        if (QWidget* old = m_scroll.takeWidget()) {
            old->setParent(this);
            old->deleteLater();
        }
        m_scroll.setWidget(page);
        m_scroll.verticalScrollBar()->setValue(scrolled);
    } else if (m_form != nullptr) {
        m_form->refresh();
    }
    m_scroll.setEnabled(m_context.session.resolves());
}

}  // namespace lucida::editor
