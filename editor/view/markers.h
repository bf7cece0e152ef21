/// Stand-ins for what the renderer does not show: cameras and lights without a surface.
#pragma once

#include "model/catalog.h"
#include "view/projection.h"

namespace lucida::editor {

struct Marker {
    ElementId element = ElementId::none;
    Kind kind = Kind::light;
    Lens lens{};       ///< Its place, and a camera's view.
    float aspect = 1;  ///< A camera's.
    bool aimed = false;

    /// A camera's pyramid or a light's direction, at a constant size on the screen.
    std::vector<std::pair<Vec3, Vec3>> lines(const Projection& projection) const;
};

/// The first few hundred; more would hide the scene.
std::vector<Marker> markers_of(const ResolvedScene& scene, const Catalog& catalog);
ElementId marker_at(std::span<const Marker> markers, const Projection& projection, QPointF position);

}  // namespace lucida::editor
