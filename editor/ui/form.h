/// The form for one object and those inside it, generated from their plugins' declarations.
#pragma once

#include "model/factory.h"
#include "model/session.h"

#include <QWidget>

class QGridLayout;
class QMenu;
class QToolButton;

namespace lucida::editor {

struct FormContext {
    Session& session;
    const Catalog& catalog;
    FilePicker pick_file;
};

class Form : public QWidget {
    Q_OBJECT

public:
    /// Where a nested object stands in its owner. A slot may be empty.
    struct Slot {
        ElementId owner = ElementId::none;
        const Parameter* parameter = nullptr;
        std::size_t position = 0;  ///< Among those that fill the parameter.
    };

    /// `node` is null for an empty slot; `slot` has no parameter for the object at the top.
    Form(const FormContext& context, const NodePtr& node, const Slot& slot, int depth);

    /// Shows today's values. That suffices as long as `shape_of` gives the same.
    void refresh();
    static std::string shape_of(const Catalog& catalog, const Node& node, int depth = 0);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void add_header(const NodePtr& node);
    void add_value(const Parameter& parameter);
    void add_slots(const Binding& binding);
    void add_unknown(const Property& property);
    void add_note(const QString& text);
    void add_wide(QWidget* widget);
    void fill_slot_menu(QMenu* menu, const Slot& slot, const NodePtr& current);
    void choose_type(const Slot& slot, ElementId current, Kind kind, const std::string& type);
    void fill_slot(const Slot& slot, const NodePtr& child);
    void edit(ElementId element, const QString& label, const std::function<void(SceneEdit&, const Node&)>& make);
    const Property* occupant(const Node& owner, const Slot& slot) const;

    const FormContext& m_context;
    ElementId m_element = ElementId::none;
    Slot m_slot;
    int m_depth;
    QGridLayout* m_grid;
    std::vector<std::function<void(const Node&)>> m_refreshers;
};

QToolButton* small_button(const QIcon& picture, const QString& tip);

}  // namespace lucida::editor
