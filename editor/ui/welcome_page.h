/// What the editor shows when it starts without a scene.
#pragma once

#include "ui/tile_list.h"

namespace lucida::editor {

/// Where the example scenes are, whether the editor is installed or runs from its build folder.
QString examples_folder();

class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// `starts` get a button each.
    WelcomePage(Registry& registry, const QList<QAction*>& starts, const QStringList& recent_files);

Q_SIGNALS:
    void example_chosen(const QString& file);
    void recent_chosen(const QString& file);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    Thumbnails m_thumbnails;
    TileList m_examples;
};

}  // namespace lucida::editor
