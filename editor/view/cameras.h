/// Between the scene's cameras and the editor's views.
#pragma once

#include "model/catalog.h"
#include "view/projection.h"

#include <QSize>

namespace lucida::editor {

QSize film_size(const Catalog& catalog, const Node& camera);
/// Exact for pinhole and parallel cameras; for others, only a guide to where they look.
Lens lens_of(const Catalog& catalog, const Node& camera);

/// A camera that sees what `lens` does, out to any distance.
NodePtr camera_for(const Lens& lens, QSize size);
/// The same camera with a plain, whole film that has alpha, and the default sampler.
NodePtr with_preview_film(const Node& camera, QSize size);

}  // namespace lucida::editor
