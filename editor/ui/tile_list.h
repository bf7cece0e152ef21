/// A list of rendered tiles.
#pragma once

#include "preview/thumbnails.h"

#include <QListView>

namespace lucida::editor {

struct Tile {
    QString key{};
    QString name{};
    QString tip{};
    NodePtr subject{};
    Thumbnails::Source source{};
};

/// Only the tiles that are looked at are rendered.
class TileList : public QListView {
    Q_OBJECT

public:
    /// A drag carries the tile's key as data of `drag_type`, if that is given.
    TileList(Thumbnails& thumbnails, QSize picture, const QString& drag_type = {});

    void set_tiles(std::vector<Tile> tiles);
    const Tile& tile(const QModelIndex& index) const;

private:
    class Model;
    Model* m_model;
};

}  // namespace lucida::editor
