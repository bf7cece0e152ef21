#include "ui/outliner.h"

#include "ui/icons.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include <unordered_set>

namespace lucida::editor {
namespace {

class RowPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool heading = index.data(OutlinerModel::heading_role).toBool();
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, option.palette.base());
        QColor fill = option.palette.highlight().color();
        fill.setAlpha(selected ? 90 : 0);
        painter->fillRect(option.rect, fill);
        QRect box = option.rect.adjusted(heading || index.column() > 0 ? 4 : 20, 0, -4, 0);
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, {box.left(), box.center().y() - 7, 16, 16});
        box.setLeft(box.left() + (heading ? 18 : 22));

        QFont font = option.font;
        font.setBold(heading);
        painter->setFont(font);
        const QVariant faint = index.data(Qt::ForegroundRole);
        painter->setPen((faint.isValid() ? faint.value<QBrush>() : option.palette.text()).color());
        QRect used;
        painter->drawText(box, Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, box.width()),
                          &used);
        box.setLeft(used.right() + 9);
        painter->setFont(option.font);
        painter->setPen(option.palette.placeholderText().color());
        const QString detail = index.data(OutlinerModel::detail_role).toString();
        if (option.fontMetrics.horizontalAdvance(detail) <= box.width())
            painter->drawText(box, Qt::AlignVCenter, detail);
    }
};

}  // namespace

Outliner::Outliner(Session& session) : m_session(session), m_model(session) {
    m_search.setPlaceholderText(tr("Search"));
    m_search.setClearButtonEnabled(true);
    m_search.addAction(icon("search", 0x8b909a), QLineEdit::LeadingPosition);
    m_list.setModel(&m_model);
    m_list.setItemDelegate(new RowPainter(&m_list));
    m_list.setShowGrid(false);
    m_list.setTabKeyNavigation(false);
    m_list.setSelectionBehavior(QAbstractItemView::SelectRows);
    m_list.setEditTriggers(QAbstractItemView::DoubleClicked);
    m_list.setContextMenuPolicy(Qt::CustomContextMenu);
    m_list.setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    m_list.verticalHeader()->hide();
    m_list.verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_list.horizontalHeader()->hide();
    m_list.horizontalHeader()->setMinimumSectionSize(26);
    m_list.horizontalHeader()->setDefaultSectionSize(26);
    m_list.horizontalHeader()->setSectionResizeMode(OutlinerModel::name_column, QHeaderView::Stretch);
    m_list.viewport()->installEventFilter(this);
    m_list.installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(&m_search);
    layout->addWidget(&m_list);

    connect(&m_search, &QLineEdit::textChanged, &m_model, &OutlinerModel::search);
    connect(&m_list, &QWidget::customContextMenuRequested, this,
            [this](QPoint at) { emit menu_wanted(m_list.viewport()->mapToGlobal(at)); });
    connect(m_list.selectionModel(), &QItemSelectionModel::selectionChanged, this, &Outliner::take_selection);
    connect(&session, &Session::selection_changed, this, [this] { show_selection(true); });
    connect(&m_model, &QAbstractItemModel::modelReset, this, [this] { show_selection(false); });
}

bool Outliner::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Return &&
        m_list.hasFocus()) {
        emit frame_wanted();
        return true;
    }
    if (watched == &m_list ||
        (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseButtonDblClick))
        return false;
    // Eyes and headings act without changing the selection.
    const auto* mouse = static_cast<QMouseEvent*>(event);
    const QModelIndex index = m_list.indexAt(mouse->position().toPoint());
    if (mouse->button() != Qt::LeftButton || !index.isValid()) return false;
    if (index.column() == OutlinerModel::name_column && m_model.node(index.row())) return false;
    m_model.click(index);
    return true;
}

void Outliner::show_selection(bool reveal) {
    if (m_syncing) return;
    const QScopedValueRollback guard(m_syncing, true);
    const std::vector<ElementId>& selection = m_session.selection();
    const std::unordered_set<ElementId> wanted(selection.begin(), selection.end());
    QItemSelection ranges;
    QModelIndex active;
    for (int row = 0, first = 0; row <= m_model.rowCount() && !wanted.empty(); ++row) {
        if (row < m_model.rowCount() && wanted.contains(m_model.element(row))) {
            if (m_model.element(row) == selection.back()) active = m_model.index(row, 0);
            continue;
        }
        if (first < row) ranges.select(m_model.index(first, 0), m_model.index(row - 1, OutlinerModel::eye_column));
        first = row + 1;
    }
    m_list.setAutoScroll(reveal);
    m_list.selectionModel()->setCurrentIndex(active, QItemSelectionModel::NoUpdate);
    m_list.setAutoScroll(true);
    m_list.selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
    if (reveal) m_list.scrollTo(active);
}

void Outliner::take_selection() {
    if (m_syncing) return;
    const QScopedValueRollback guard(m_syncing, true);
    std::vector<ElementId> elements;
    for (const QItemSelectionRange& range : m_list.selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom() && range.left() == 0; ++row) {
            if (m_model.element(row) != ElementId::none) elements.push_back(m_model.element(row));
        }
    }
    m_session.select(std::move(elements));
}

NodePtr Outliner::object_at(QPoint position) const {
    return m_model.node(m_list.indexAt(m_list.viewport()->mapFrom(this, position)).row());
}

void Outliner::rename_active() { m_list.edit(m_list.currentIndex().siblingAtColumn(OutlinerModel::name_column)); }

void Outliner::start_search() {
    m_search.setFocus();
    m_search.selectAll();
}

}  // namespace lucida::editor
