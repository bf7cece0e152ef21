#include "view/markers.h"

#include "model/placement.h"
#include "view/cameras.h"

#include <algorithm>

namespace lucida::editor {

std::vector<std::pair<Vec3, Vec3>> Marker::lines(const Projection& projection) const {
    const Affine& pose = lens.pose;
    const float size = 70 * projection.pixel_size(pose.origin);
    if (kind == Kind::light) {
        if (!aimed) return {};
        return {{pose.origin + normalize(pose.z) * (0.2F * size), pose.origin + normalize(pose.z) * (2 * size)}};
    }
    const float half = lens.parallel ? lens.half_height : min(lens.half_height, 1.5F) * size;
    const auto corner = [&](float x, float y) { return pose.point({x * half * aspect, y * half, size}); };
    const std::array corners{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
    std::vector<std::pair<Vec3, Vec3>> all{{corner(-0.4F, 1), corner(0, 1.5F)}, {corner(0.4F, 1), corner(0, 1.5F)}};
    for (int i = 0; i < 4; ++i) {
        all.emplace_back(corners[i], corners[(i + 1) % 4]);
        all.emplace_back(lens.parallel ? corners[i] - pose.z * size : pose.origin, corners[i]);
    }
    return all;
}

std::vector<Marker> markers_of(const ResolvedScene& scene, const Catalog& catalog) {
    constexpr std::size_t most = 300;
    std::vector<Marker> markers;
    for (const NodePtr& node : scene.objects) {
        if (markers.size() == most) break;
        if (node->kind == Kind::camera) {
            const QSizeF film = film_size(catalog, *node);
            markers.push_back({node->origin.element, node->kind, lens_of(catalog, *node),
                               static_cast<float>(film.width() / film.height())});
        } else if (node->kind == Kind::light && !node->hidden) {
            const Placement placement(catalog, node);
            // A sky can be turned, but is nowhere.
            const Declaration* plugin = catalog.find(node->kind, node->type);
            if (!placement.movable() || (plugin->find("intensity") == nullptr && plugin->find("irradiance") == nullptr))
                continue;
            const Affine pose = placement.pose().affine();
            const bool from_afar = plugin->find("intensity") == nullptr && pose.origin == Vec3{};
            markers.push_back({.element = node->origin.element,
                               .lens = {.pose = pose, .parallel = from_afar},
                               .aimed = pose.z != Vec3{0, 0, 1}});
        }
    }
    return markers;
}

ElementId marker_at(std::span<const Marker> markers, const Projection& projection, QPointF position) {
    const auto hit = std::ranges::find_if(markers, [&](const Marker& marker) {
        const std::optional<QPointF> at = projection.project(marker.lens.pose.origin);
        const bool placeless = marker.kind == Kind::light && marker.lens.parallel;
        return at && !placeless && QLineF(*at, position).length() < 13;
    });
    return hit == markers.end() ? ElementId::none : hit->element;
}

}  // namespace lucida::editor
