#include "ui/form.h"

#include "model/convert.h"
#include "ui/icons.h"
#include "ui/theme.h"
#include "ui/value_editors.h"

#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPointer>
#include <QPushButton>
#include <QToolButton>

#include <algorithm>

namespace lucida::editor {
namespace {

/// A group may hold a million shapes, and references can fan out; the XML pane has the rest.
constexpr std::size_t most_in_a_slot = 8;
constexpr int deepest = 5;

QLabel* make_label(const QString& text, const Parameter* parameter) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setWordWrap(true);
    if (parameter != nullptr)
        label->setToolTip("<b>" + qt(parameter->name).toHtmlEscaped() + "</b><br>" +
                          qt(parameter->help).toHtmlEscaped());
    return label;
}

QString slot_title(const Parameter& parameter) {
    if (parameter.name == "bsdf" || parameter.name == "bsdfs") return Form::tr("Material");
    return parameter.name == "rfilter" ? Form::tr("Filter") : title_of(parameter.name);
}

}  // namespace

QToolButton* small_button(const QIcon& picture, const QString& tip) {
    auto* button = new QToolButton;
    button->setIcon(picture);
    button->setIconSize({14, 14});
    button->setFixedSize(20, 20);
    button->setAutoRaise(true);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setFocusPolicy(Qt::NoFocus);
    return button;
}

Form::Form(const FormContext& context, const NodePtr& node, const Slot& slot, int depth)
    : m_context(context), m_slot(slot), m_depth(depth), m_grid(new QGridLayout(this)) {
    m_grid->setContentsMargins(depth == 0 ? 4 : 8, 4, depth == 0 ? 4 : 2, 4);
    m_grid->setSpacing(4);
    m_grid->setColumnStretch(0, 3);
    m_grid->setColumnStretch(1, 7);
    m_grid->setColumnMinimumWidth(0, 76);
    m_grid->setColumnMinimumWidth(2, 20);
    if (node) m_element = node->origin.element;
    add_header(node);
    if (!node || depth >= deepest) return;
    if (needs_conversion(*node)) {
        add_note(tr("The file has a retired plugin here, which is drawn as \"%1\".").arg(qt(node->type)));
        auto* convert = new QPushButton(tr("Convert it to edit it"));
        connect(convert, &QPushButton::clicked, this, [this] {
            edit(m_element, tr("Convert"), [](SceneEdit& edit, const Node& old) { edit.convert(old); });
        });
        add_wide(convert);
        return;
    }
    std::vector<Binding> bindings = context.catalog.bind(*node);
    std::erase_if(bindings, [](const Binding& b) { return b.parameter != nullptr && !has_effect(*b.parameter); });
    // The place first, then values, then what is nested.
    std::ranges::stable_sort(bindings, {}, [](const Binding& b) {
        return b.parameter == nullptr ? 3 : b.parameter->name == "to_world" ? 0 : holds_objects(*b.parameter) ? 2 : 1;
    });
    for (const Binding& binding : bindings) {
        if (binding.parameter == nullptr) {
            for (const Property* property :
                 std::span(binding.properties).first(std::min<std::size_t>(binding.properties.size(), 64)))
                add_unknown(*property);
        } else if (holds_objects(*binding.parameter) || nested(binding.first())) {
            add_slots(binding);
        } else {
            add_value(*binding.parameter);
        }
    }
}

std::string Form::shape_of(const Catalog& catalog, const Node& node, int depth) {
    std::string shape = std::to_string(static_cast<std::size_t>(node.origin.element)) + node.type + ' ' + node.id + '(';
    for (const Binding& binding : depth < deepest ? catalog.bind(node) : std::vector<Binding>{}) {
        for (const Property* property :
             std::span(binding.properties).first(std::min(binding.properties.size(), most_in_a_slot + 1))) {
            if (const NodePtr child = nested(property)) shape += property->name + shape_of(catalog, *child, depth + 1);
            if (binding.parameter == nullptr) shape += property->name + value_text(property->value);
        }
    }
    return shape + ')';
}

void Form::refresh() {
    if (const NodePtr node = m_context.session.index().find(m_element)) {
        for (const auto& show : m_refreshers) show(*node);
    }
}

void Form::paintEvent(QPaintEvent* /*event*/) {
    if (m_depth == 0) return;
    QPainter painter(this);
    plate(&painter, rect(), (m_depth % 2 == 1 ? palette().alternateBase() : palette().window()).color());
}

void Form::add_wide(QWidget* widget) { m_grid->addWidget(widget, m_grid->rowCount(), 0, 1, 3); }

void Form::add_note(const QString& text) {
    QLabel* note = make_label(text, nullptr);
    note->setForegroundRole(QPalette::PlaceholderText);
    add_wide(note);
}

void Form::add_header(const NodePtr& node) {
    const bool at_top = m_slot.parameter == nullptr;
    QLabel* title = make_label(at_top ? tr("Type") : slot_title(*m_slot.parameter), m_slot.parameter);
    QFont bold = font();
    bold.setBold(!at_top && node);
    title->setFont(bold);
    m_grid->addWidget(title, 0, 0);

    const bool named = node && !at_top && !node->id.empty();
    const QString shown = !node ? tr("default") : named ? qt(node->id + " · " + node->type) : qt(node->type);
    auto* type = new QPushButton(QString(shown).replace('&', "&&"));
    type->setObjectName(at_top ? "type" : qt(m_slot.parameter->name));
    type->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    type->setFocusPolicy(Qt::TabFocus);
    if (node) type->setIcon(icon(node->kind));
    if (!node && m_slot.parameter->nested != Kind::material && m_slot.parameter->nested != Kind::film &&
        m_slot.parameter->nested != Kind::sampler && m_slot.parameter->nested != Kind::filter) {
        type->setText(m_slot.position > 0 ? tr("add") : tr("none"));
    }
    auto* menu = new QMenu(type);
    type->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [=, this] { fill_slot_menu(menu, m_slot, node); });
    m_grid->addWidget(type, 0, 1);

    if (node && !at_top) {
        QToolButton* remove = small_button(icon("close"), tr("Remove"));
        connect(remove, &QToolButton::clicked, this, [this] { fill_slot(m_slot, nullptr); });
        m_grid->addWidget(remove, 0, 2);
    }
    if (!node) return;
    const Declaration* declaration = m_context.catalog.find(node->kind, node->type);
    if (declaration == nullptr) return add_note(tr("No plugin of this type is installed. The file keeps it as it is."));
    type->setToolTip("<p>" + qt(declaration->summary).toHtmlEscaped());
    if (at_top) add_note(qt(declaration->summary));
}

void Form::add_value(const Parameter& parameter) {
    const std::string name(parameter.name);
    const auto write = [self = QPointer(this), name,
                        is_file = parameter.type == ParameterType::file](const Value& value) {
        if (!self) return;
        self->edit(self->m_element, tr("Change %1").arg(qt(name)), [&](SceneEdit& edit, const Node& node) {
            const bool absolute = is_file && std::get<std::string>(value).starts_with('/');
            edit.set(node, name, absolute ? edit.file_name(node.origin.element, std::get<std::string>(value)) : value);
        });
    };
    const ValueEditor editor = make_value_editor(parameter, m_context.session, write, m_context.pick_file);
    const int first_row = m_grid->rowCount();
    for (auto [title, widget] : editor.rows) {
        if (title.isEmpty()) widget->setObjectName(qt(name));
        const QString prefix =
            title.isEmpty() || name == "to_world" ? "" : title_of(name).remove("To ").toUpper() + ' ';
        QLabel* label = make_label(
            title.isEmpty() ? title_of(name) : prefix + (prefix.isEmpty() ? title : title.toLower()), &parameter);
        widget->setToolTip(label->toolTip());
        if (parameter.texture != TextureUse::none) {
            QToolButton* texture = small_button(icon(Kind::texture), tr("Use a texture"));
            texture->setObjectName(qt(name) + ".texture");
            connect(texture, &QToolButton::clicked, this, [=, this, &parameter] {
                auto* menu = new QMenu(texture);
                menu->setAttribute(Qt::WA_DeleteOnClose);
                fill_slot_menu(menu, {m_element, &parameter}, nullptr);
                menu->popup(texture->mapToGlobal(texture->rect().bottomLeft()));
            });
            widget = in_a_row({widget, texture});
        }
        const int row = m_grid->rowCount();
        m_grid->addWidget(label, row, 0);
        m_grid->addWidget(widget, row, 1);
    }
    QToolButton* reset = small_button(icon("reset", 0x8b909a), tr("Reset to the default"));
    reset->setObjectName(qt(name) + ".reset");
    connect(reset, &QToolButton::clicked, this, [this, &parameter] { fill_slot({m_element, &parameter}, nullptr); });
    m_grid->addWidget(reset, first_row, 2);
    m_refreshers.emplace_back([=, &parameter](const Node& node) {
        editor.show(value_of(node, parameter));
        const Property* given = node.find(name);
        reset->setVisible(given != nullptr && given->origin.element != ElementId::none && !parameter.is_required);
    });
}

void Form::add_slots(const Binding& binding) {
    const std::size_t filled = binding.properties.size();
    const bool open_ended = binding.parameter->type == ParameterType::objects && filled < most_in_a_slot;
    for (std::size_t position = 0; position < std::min(filled, most_in_a_slot) + (filled == 0 || open_ended ? 1 : 0);
         ++position) {
        const NodePtr child = position < filled ? nested(binding.properties[position]) : nullptr;
        auto* form = new Form(m_context, child, {m_element, binding.parameter, position}, m_depth + 1);
        add_wide(form);
        m_refreshers.emplace_back([form](const Node& /*owner*/) { form->refresh(); });
    }
    if (filled > most_in_a_slot) add_note(tr("The XML pane shows the others."));
}

void Form::add_unknown(const Property& property) {
    const NodePtr child = nested(&property);
    const int row = m_grid->rowCount();
    QLabel* label = make_label(child && property.name.empty() ? qt(tag_of(child->kind)) : qt(property.name), nullptr);
    QPalette colors = palette();
    colors.setColor(QPalette::WindowText, error_color);
    label->setPalette(colors);
    label->setToolTip(tr("The plugin has no such parameter"));
    m_grid->addWidget(label, row, 0);
    m_grid->addWidget(make_label(qt(child ? child->type : value_text(property.value)).left(200), nullptr), row, 1);
    QToolButton* remove = small_button(icon("close"), tr("Remove"));
    connect(remove, &QToolButton::clicked, this, [this, unknown = Property{.origin = property.origin}] {
        edit(m_element, tr("Remove"), [&](SceneEdit& edit, const Node& /*owner*/) { edit.reset(unknown); });
    });
    m_grid->addWidget(remove, row, 2);
}

void Form::fill_slot_menu(QMenu* menu, const Slot& slot, const NodePtr& current) {
    menu->clear();
    menu->setToolTipsVisible(true);
    const Kind kind = current ? current->kind : slot.parameter->nested;
    const ElementId element = current ? current->origin.element : ElementId::none;
    if (slot.parameter != nullptr) {
        auto* shared = new QMenu(tr("From this scene"), menu);
        for (const NodePtr& other : m_context.session.index().top_level(kind)) {
            if (other->id.empty() || other->origin.element == slot.owner || shared->actions().size() == 200) continue;
            shared->addAction(qt(other->id).replace('&', "&&"), this,
                              [=, this] { fill_slot(slot, m_context.session.index().find(other->origin.element)); });
        }
        if (!shared->isEmpty()) {
            menu->addMenu(shared);
            menu->addSeparator();
        }
    }
    for (const std::string& type : m_context.catalog.registry.types(kind)) {
        const Declaration* declaration = m_context.catalog.find(kind, type);
        if (declaration == nullptr) continue;
        QAction* action = menu->addAction(qt(type), this, [=, this] { choose_type(slot, element, kind, type); });
        action->setToolTip("<p>" + qt(declaration->summary).toHtmlEscaped());
        action->setCheckable(current && current->type == type);
        action->setChecked(action->isCheckable());
    }
}

void Form::choose_type(const Slot& slot, ElementId current, Kind kind, const std::string& type) {
    Session& session = m_context.session;
    if (const NodePtr now = session.index().find(current); now && now->type == type) return;
    const QPointer alive(this);
    const Slot place = slot;
    const Factory factory{m_context.catalog, session.index(), m_context.pick_file};
    const NodePtr fresh = factory.try_make(kind, type, session);
    if (!fresh || !alive) return;
    if (current == ElementId::none) return fill_slot(place, fresh);
    edit(current, tr("Change type"), [&](SceneEdit& edit, const Node& node) { factory.retype(edit, node, *fresh); });
}

const Property* Form::occupant(const Node& owner, const Slot& slot) const {
    for (const Binding& binding : m_context.catalog.bind(owner)) {
        if (binding.parameter == slot.parameter && slot.position < binding.properties.size())
            return binding.properties[slot.position];
    }
    return nullptr;
}

void Form::fill_slot(const Slot& slot, const NodePtr& child) {
    const QString name = slot_title(*slot.parameter).toLower();
    edit(slot.owner, child ? tr("Change %1").arg(name) : tr("Reset %1").arg(name),
         [&](SceneEdit& edit, const Node& owner) {
             const Property* old = occupant(owner, slot);
             if (child) {
                 nest(edit, m_context.catalog, owner, *slot.parameter, old, child);
             } else if (old != nullptr) {
                 edit.reset(*old);
             }
         });
}

void Form::edit(ElementId element, const QString& label, const std::function<void(SceneEdit&, const Node&)>& make) {
    const NodePtr node = m_context.session.index().find(element);
    if (!node || !m_context.session.edit(label, [&](SceneEdit& edit) { make(edit, *node); })) refresh();
}

}  // namespace lucida::editor
