#include "ui/tile_list.h"

#include "ui/theme.h"

#include <QMimeData>
#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>

#include <algorithm>

namespace lucida::editor {
namespace {

class TilePainter : public QStyledItemDelegate {
public:
    TilePainter(QSize picture, QObject* parent) : QStyledItemDelegate(parent), m_picture(picture) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return m_picture + QSize(8, option.fontMetrics.height() + 10);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        plate(painter, option.rect, option.palette.highlight().color(),
              selected                                         ? 150
              : option.state.testFlag(QStyle::State_MouseOver) ? 60
                                                               : 0);
        const QRect box(option.rect.topLeft() + QPoint(4, 4), m_picture);
        plate(painter, box, option.palette.button().color());
        painter->save();
        QPainterPath rounded;
        rounded.addRoundedRect(box, 4, 4);
        painter->setClipPath(rounded, Qt::IntersectClip);
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        painter->drawImage(box, index.data(Qt::DecorationRole).value<QImage>());
        painter->restore();
        painter->setPen(option.palette.text().color());
        painter->drawText(
            option.rect.adjusted(0, 0, 0, -3), Qt::AlignBottom | Qt::AlignHCenter,
            option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, option.rect.width() - 2));
    }

private:
    QSize m_picture;
};

}  // namespace

class TileList::Model : public QAbstractListModel {
public:
    Model(Thumbnails& thumbnails, QString drag_type, QObject* parent)
        : QAbstractListModel(parent), m_thumbnails(thumbnails), m_drag_type(std::move(drag_type)) {}

    void set(std::vector<Tile> fresh) {
        const bool same_rows = std::ranges::equal(tiles, fresh, {}, &Tile::key, &Tile::key);
        if (!same_rows) beginResetModel();
        tiles = std::move(fresh);
        if (!same_rows) endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(tiles.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Tile& tile = tiles.at(index.row());
        switch (role) {
            case Qt::DisplayRole:
                return tile.name;
            case Qt::ToolTipRole:
                return "<p>" + tile.tip.toHtmlEscaped();
            case Qt::DecorationRole:
                return m_thumbnails.picture(tile.key, tile.subject, tile.source);
            default:
                return {};
        }
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QAbstractListModel::flags(index).setFlag(Qt::ItemIsDragEnabled, !m_drag_type.isEmpty());
    }

    QMimeData* mimeData(const QModelIndexList& indexes) const override {
        auto* data = new QMimeData;
        data->setData(m_drag_type, tiles.at(indexes.at(0).row()).key.toUtf8());
        return data;
    }

    std::vector<Tile> tiles;

private:
    Thumbnails& m_thumbnails;
    QString m_drag_type;
};

TileList::TileList(Thumbnails& thumbnails, QSize picture, const QString& drag_type)
    : m_model(new Model(thumbnails, drag_type, this)) {
    setModel(m_model);
    setItemDelegate(new TilePainter(picture, this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setDragDropMode(drag_type.isEmpty() ? NoDragDrop : DragOnly);
    connect(&thumbnails, &Thumbnails::finished, viewport(), qOverload<>(&QWidget::update));
}

void TileList::set_tiles(std::vector<Tile> tiles) {
    m_model->set(std::move(tiles));
    viewport()->update();
}

const Tile& TileList::tile(const QModelIndex& index) const { return m_model->tiles.at(index.row()); }

}  // namespace lucida::editor
