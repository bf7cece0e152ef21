/// The list of objects, with a search box.
#pragma once

#include "ui/outliner_model.h"

#include <QLineEdit>
#include <QTableView>

namespace lucida::editor {

class Outliner : public QWidget {
    Q_OBJECT

public:
    explicit Outliner(Session& session);

    /// Null over a heading or nothing.
    NodePtr object_at(QPoint position) const;
    void rename_active();
    void start_search();

Q_SIGNALS:
    void menu_wanted(QPoint global_position);
    void frame_wanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void show_selection(bool reveal);
    void take_selection();

    Session& m_session;
    OutlinerModel m_model;
    QLineEdit m_search;
    QTableView m_list;
    bool m_syncing = false;
};

}  // namespace lucida::editor
