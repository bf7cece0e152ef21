/// From what a Render gives to what Qt can draw.
#pragma once

#include "view/projection.h"

#include <lucida/render/render.h>

#include <QImage>

namespace lucida::editor {

QImage to_qimage(const Image& image, const Display& display);
/// Drops all but the colour. Where nothing was hit and nothing shines, the picture becomes `backdrop`.
Image flattened(const Image& image, Color backdrop);

/// What each pixel of a view shows.
struct Surfaces {
    QSize size;
    std::vector<int> objects;  ///< Indices into the scene's objects, or -1.
    /// In its alpha, how strongly the ground grid shows: it fades with distance, and objects hide it.
    QImage ground;
};
Surfaces surfaces_of(const Render& render, const Lens& lens, Vec3 target, bool with_ground);

/// A line in `color` round the objects that are `chosen`, by their indices.
QImage outline_of(const Surfaces& surfaces, const std::vector<bool>& chosen, int thickness, QColor color);

/// The grid lies on the ground, except in a parallel view from the side, where it faces the viewer.
int ground_axis(const Lens& lens);
/// How far from the view's target it reaches.
float ground_reach(const Lens& lens, Vec3 target);

}  // namespace lucida::editor
