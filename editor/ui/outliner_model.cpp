#include "ui/outliner_model.h"

#include "model/convert.h"
#include "ui/icons.h"

#include <QApplication>
#include <QPalette>

namespace lucida::editor {
namespace {

constexpr std::array listed_kinds{Kind::integrator, Kind::camera,  Kind::light,  Kind::primitive,
                                  Kind::material,   Kind::texture, Kind::medium, Kind::phase,
                                  Kind::volume,     Kind::sampler, Kind::film,   Kind::filter};

/// A glowing shape is looked for among the lights.
Kind listed_as(const Node& node) {
    return node.kind == Kind::primitive && node.child(Kind::light) ? Kind::light : node.kind;
}

}  // namespace

QString plural_name(Kind kind) {
    constexpr std::array names{"Shapes",   "Materials", "Cameras", "Integrator", "Lights",          "Textures",
                               "Samplers", "Filters",   "Films",   "Media",      "Phase functions", "Volumes"};
    return names.at(static_cast<std::size_t>(kind));
}

OutlinerModel::OutlinerModel(Session& session) : m_session(session) {
    connect(&session, &Session::changed, this, &OutlinerModel::refresh);
    refresh();
}

void OutlinerModel::refresh() {
    std::array<std::vector<Row>, kind_tags.size()> groups;
    for (const NodePtr& node : m_session.scene().objects) {
        if (m_search.isEmpty() || qt(display_name(*node) + ' ' + node->type).contains(m_search, Qt::CaseInsensitive)) {
            const Kind kind = listed_as(*node);
            groups[static_cast<std::size_t>(kind)].push_back({kind, node->origin.element});
        }
    }
    std::vector<Row> rows;
    for (const Kind kind : listed_kinds) {
        const std::vector<Row>& group = groups[static_cast<std::size_t>(kind)];
        if (!group.empty()) rows.push_back({.kind = kind, .members = static_cast<int>(group.size())});
        if (!m_folded.contains(kind) || !m_search.isEmpty()) rows.insert(rows.end(), group.begin(), group.end());
    }
    if (rows == m_rows) {
        if (!rows.empty()) emit dataChanged(index(0, name_column), index(rowCount() - 1, eye_column));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

NodePtr OutlinerModel::node(int row) const { return row < 0 ? nullptr : m_session.index().find(element(row)); }

void OutlinerModel::search(const QString& text) {
    m_search = text.trimmed();
    refresh();
}

void OutlinerModel::click(const QModelIndex& index) {
    if (const NodePtr object = node(index.row()); !object) {
        const Kind kind = m_rows.at(index.row()).kind;
        if (m_folded.erase(kind) == 0) m_folded.insert(kind);
        refresh();
    } else if (index.column() == eye_column && can_hide(object->kind)) {
        m_session.edit(object->hidden ? tr("Show") : tr("Hide"),
                       [&](SceneEdit& edit) { edit.set_hidden(*object, !object->hidden); });
    }
}

int OutlinerModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int OutlinerModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : 2; }

QVariant OutlinerModel::heading_data(const Row& row, int role) const {
    switch (role) {
        case Qt::DisplayRole:
            return plural_name(row.kind);
        case Qt::DecorationRole:
            return icon(m_folded.contains(row.kind) ? "collapsed" : "expanded");
        case detail_role:
            return row.members > 1 ? QLocale().toString(row.members) : "";
        case heading_role:
            return true;
        default:
            return {};
    }
}

QVariant OutlinerModel::data(const QModelIndex& index, int role) const {
    const NodePtr object = node(index.row());
    if (!object) return index.column() == name_column ? heading_data(m_rows.at(index.row()), role) : QVariant();
    if (index.column() == eye_column) {
        if (role != Qt::DecorationRole || !can_hide(object->kind)) return {};
        return icon(object->hidden ? "hidden" : "shown", 0x8b909a);
    }
    const std::string name = display_name(*object);
    switch (role) {
        case Qt::DisplayRole:
        case Qt::EditRole:
            return qt(name);
        case Qt::DecorationRole:
            return icon(m_rows.at(index.row()).kind);
        case Qt::ForegroundRole:
            return object->hidden ? QApplication::palette().placeholderText() : QVariant();
        case detail_role:
            return name == object->type ? "" : qt(object->type);
        default:
            return {};
    }
}

bool OutlinerModel::setData(const QModelIndex& index, const QVariant& value, int /*role*/) {
    const NodePtr object = node(index.row());
    const std::string name = value.toString().trimmed().toStdString();
    return object && name != display_name(*object) &&
           m_session.edit(tr("Rename"), [&](SceneEdit& edit) { edit.rename(*object, name); });
}

Qt::ItemFlags OutlinerModel::flags(const QModelIndex& index) const {
    if (!index.isValid() || element(index.row()) == ElementId::none) return Qt::ItemIsEnabled;
    return Qt::ItemIsEnabled | Qt::ItemIsSelectable |
           (index.column() == name_column ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

}  // namespace lucida::editor
