/// Between the world and the viewport, for everything that is drawn over the picture or dragged in it.
#pragma once

#include <lucida/math/transform.h>

#include <QLineF>
#include <QRectF>

#include <optional>

namespace lucida::editor {

struct Line {
    Vec3 origin;
    Vec3 direction;  ///< Of unit length.

    Vec3 at(float distance) const { return origin + direction * distance; }
    /// Where it meets a plane, if it does so ahead and not at a grazing angle.
    std::optional<Vec3> meet(Vec3 point, Vec3 normal) const;
};

/// A pinhole or parallel view, without where it is shown.
struct Lens {
    Affine pose{};  ///< Rigid; +Z ahead, +Y up, +X to the left.
    /// Half the picture's height: at distance 1, or anywhere in a parallel view.
    float half_height = 0.4F;
    bool parallel = false;

    friend bool operator==(const Lens&, const Lens&) = default;
};

struct Projection {
    Lens lens{};
    QRectF frame{0, 0, 1, 1};  ///< The picture, in the widget's device-independent pixels.

    /// Nothing for a point behind the eye.
    std::optional<QPointF> project(Vec3 point) const;
    /// The part that is ahead of the eye and near the frame.
    std::optional<QLineF> project(Vec3 from, Vec3 to) const;
    Line ray(QPointF position) const;
    /// How much of the world one pixel covers at `point`.
    float pixel_size(Vec3 point) const;
};

}  // namespace lucida::editor
