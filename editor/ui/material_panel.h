/// The scene's materials and the starter library, to be dragged onto objects.
#pragma once

#include "model/commands.h"
#include "ui/tile_list.h"

#include <QTabWidget>

class QMimeData;

namespace lucida::editor {

class MaterialPanel : public QTabWidget {
    Q_OBJECT

public:
    MaterialPanel(Session& session, const Catalog& catalog, Commands& commands);

    /// Null for a drag that did not start here.
    NodePtr dragged(const QMimeData& drag) const;
    void yield() { m_thumbnails.yield(); }
    QSize sizeHint() const override { return {520, 220}; }

private:
    void list_scene();

    Session& m_session;
    Thumbnails m_thumbnails;
    ResolvedScene m_library;
    TileList m_scene_tiles;
    TileList m_library_tiles;
    /// What was selected before a material was, for a double click to assign it to.
    std::vector<ElementId> m_shapes;
};

}  // namespace lucida::editor
