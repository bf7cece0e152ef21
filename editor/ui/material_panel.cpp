#include "ui/material_panel.h"

#include "model/convert.h"

#include <QMimeData>

namespace lucida::editor {
namespace {

constexpr const char* material_drag = "application/x-lucida-material";
constexpr QSize ball_size{76, 76};

QString scene_key(const Node& material) { return QString::number(static_cast<std::uint32_t>(material.origin.element)); }

}  // namespace

MaterialPanel::MaterialPanel(Session& session, const Catalog& catalog, Commands& commands)
    : m_session(session),
      m_thumbnails(catalog.registry, ball_size * devicePixelRatioF(), 48),
      m_scene_tiles(m_thumbnails, ball_size, material_drag),
      m_library_tiles(m_thumbnails, ball_size, material_drag) {
    setDocumentMode(true);
    m_scene_tiles.setObjectName("scene_materials");
    m_library_tiles.setObjectName("library_materials");
    addTab(&m_scene_tiles, tr("In this scene"));
    addTab(&m_library_tiles, tr("Library"));

    Document library = Document::from_text(resource_text("materials.xml"));
    m_library = resolve(library);
    std::vector<Tile> tiles;
    tiles.reserve(m_library.objects.size());
    for (const NodePtr& material : m_library.objects) {
        tiles.push_back({qt(material->id), title_of(material->id),
                         tr("Drag it onto an object, or double-click to give it to the selection"), material,
                         [material] { return material_stage(material, {}); }});
    }
    m_library_tiles.set_tiles(std::move(tiles));

    connect(&session, &Session::opened, this, [this] {
        m_thumbnails.clear();
        setCurrentIndex(m_session.index().top_level(Kind::material).empty() ? 1 : 0);
    });
    connect(&catalog, &Catalog::reloaded, &m_thumbnails, &Thumbnails::clear);
    connect(&session, &Session::changed, this, &MaterialPanel::list_scene);
    connect(&m_scene_tiles, &TileList::clicked, this, [this](const QModelIndex& index) {
        const ElementId material = m_scene_tiles.tile(index).subject->origin.element;
        if (m_session.selection() != std::vector{material}) m_shapes = m_session.selection();
        m_session.select({material});
    });
    connect(&m_scene_tiles, &TileList::doubleClicked, this, [this, &commands](const QModelIndex& index) {
        const NodePtr material = m_scene_tiles.tile(index).subject;
        m_session.select(m_shapes);
        commands.assign(material, m_session.selected());
    });
    connect(&m_library_tiles, &TileList::doubleClicked, this, [this, &commands](const QModelIndex& index) {
        commands.assign(m_library_tiles.tile(index).subject, m_session.selected());
    });
}

void MaterialPanel::list_scene() {
    yield();
    std::vector<Tile> tiles;
    const auto search_path = std::make_shared<const std::vector<std::filesystem::path>>(m_session.scene().search_path);
    for (const NodePtr& material : m_session.index().top_level(Kind::material)) {
        const QString name = qt(display_name(*material));
        tiles.push_back(
            {scene_key(*material), name, name, material, [=] { return material_stage(material, *search_path); }});
    }
    m_scene_tiles.set_tiles(std::move(tiles));
}

NodePtr MaterialPanel::dragged(const QMimeData& drag) const {
    const QByteArray key = drag.data(material_drag);
    for (const NodePtr& material : m_library.objects) {
        if (key.toStdString() == material->id) return material;
    }
    const NodePtr own = m_session.index().find(static_cast<ElementId>(key.toUInt()));
    return own && own->kind == Kind::material ? own : nullptr;
}

}  // namespace lucida::editor
