/// The scene's objects as one flat list under headings, which stays quick with a hundred thousand rows.
#pragma once

#include "model/session.h"

#include <QAbstractTableModel>
#include <QIcon>

namespace lucida::editor {

/// "Shapes" for Kind::primitive.
QString plural_name(Kind kind);

class OutlinerModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { name_column, eye_column };
    enum Role { detail_role = Qt::UserRole, heading_role };

    explicit OutlinerModel(Session& session);

    /// Null for a heading.
    NodePtr node(int row) const;
    ElementId element(int row) const { return m_rows.at(row).element; }
    /// Keeps the objects whose name or type holds `text`.
    void search(const QString& text);
    /// Folds a heading, or hides an object through its eye.
    void click(const QModelIndex& index);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    struct Row {
        Kind kind;
        ElementId element = ElementId::none;
        int members = 0;  ///< Of a heading.
        friend bool operator==(const Row&, const Row&) = default;
    };

    void refresh();
    QVariant heading_data(const Row& row, int role) const;

    Session& m_session;
    std::vector<Row> m_rows;
    std::set<Kind> m_folded;
    QString m_search;
};

}  // namespace lucida::editor
