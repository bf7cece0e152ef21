#include "preview/pictures.h"

#include <algorithm>

namespace lucida::editor {

QImage to_qimage(const Image& image, const Display& display) {
    const std::vector<uint32_t> pixels = to_display(image, display);
    const QImage view(reinterpret_cast<const uchar*>(pixels.data()), image.width, image.height,
                      QImage::Format_RGBA8888);
    return view.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

Image flattened(const Image& image, Color backdrop) {
    const std::size_t stride = image.channels.size();
    const bool has_alpha = stride > 3 && image.channels[3] == "A";
    Image flat{image.width, image.height, {"R", "G", "B"}, std::vector<float>(image.pixels.size() / stride * 3)};
    const float* from = image.pixels.data();
    for (float* to = flat.pixels.data(); to != flat.pixels.data() + flat.pixels.size(); to += 3, from += stride) {
        const Color behind = backdrop * (has_alpha ? 1 - from[3] : 0);
        to[0] = max(from[0], behind.r);
        to[1] = max(from[1], behind.g);
        to[2] = max(from[2], behind.b);
    }
    return flat;
}

int ground_axis(const Lens& lens) {
    if (!lens.parallel) return 1;
    return abs(lens.pose.z.x) > 0.999F ? 0 : abs(lens.pose.z.z) > 0.999F ? 2 : 1;
}

float ground_reach(const Lens& lens, Vec3 target) {
    return lens.parallel ? 6 * lens.half_height
                         : 2.5F * max(length(lens.pose.origin - target), abs(lens.pose.origin.y));
}

Surfaces surfaces_of(const Render& render, const Lens& lens, Vec3 target, bool with_ground) {
    const Region crop = render.crop();
    const QSize size(crop.width, crop.height);
    const std::vector<Pick> picks = render.pick_map();
    Surfaces surfaces{size, std::vector<int>(picks.size()), {}};
    std::ranges::transform(picks, surfaces.objects.begin(), &Pick::object);
    if (!with_ground) return surfaces;

    surfaces.ground = QImage(size, QImage::Format_ARGB32_Premultiplied);
    const Projection projection{lens, QRectF(-crop.x, -crop.y, render.size().width, render.size().height)};
    const int up = ground_axis(lens);
    const float reach = ground_reach(lens, target);
    for (int y = 0; y < size.height(); ++y) {
        auto* row = reinterpret_cast<QRgb*>(surfaces.ground.scanLine(y));
        for (int x = 0; x < size.width(); ++x) {
            const Line ray = projection.ray({x + 0.5, y + 0.5});
            const float distance = -ray.origin[up] / ray.direction[up];
            const Pick& pick = picks[static_cast<std::size_t>(y) * size.width() + x];
            const bool seen = distance > 0 && (pick.object < 0 || distance < pick.distance * 1.001F);
            const Vec3 offset = ray.at(distance) - target;
            const float nearness = 1 - (length_squared(offset) - offset[up] * offset[up]) / (reach * reach);
            row[x] = seen && nearness > 0 ? static_cast<QRgb>(255 * nearness * nearness) << 24 : 0;
        }
    }
    return surfaces;
}

QImage outline_of(const Surfaces& surfaces, const std::vector<bool>& chosen, int thickness, QColor color) {
    const int width = surfaces.size.width();
    const int height = surfaces.size.height();
    QImage outline(surfaces.size, QImage::Format_ARGB32_Premultiplied);
    outline.fill(Qt::transparent);
    auto* pixels = reinterpret_cast<QRgb*>(outline.bits());
    const QRgb ink = color.rgb();
    const int* objects = surfaces.objects.data();
    const auto mark = [&](int a, int b) {
        if (objects[a] == objects[b]) return;
        if (objects[a] >= 0 && chosen[objects[a]]) pixels[b] = ink;
        if (objects[b] >= 0 && chosen[objects[b]]) pixels[a] = ink;
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (x + thickness < width) mark(y * width + x, y * width + x + thickness);
            if (y + thickness < height) mark(y * width + x, (y + thickness) * width + x);
        }
    }
    return outline;
}

}  // namespace lucida::editor
