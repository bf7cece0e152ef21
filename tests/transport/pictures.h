/// Renders scenes that are given as text, and compares the pictures.
#pragma once

#include <lucida/render/render.h>
#include <lucida/scene/resolve.h>

#include <QString>

#include <cmath>

namespace lucida {

inline std::shared_ptr<const Scene> scene_of(Document document, const Definitions& definitions = {}) {
    static Registry registry;
    return SceneBuilder(registry).build(resolve(document, definitions));
}

inline std::shared_ptr<const Scene> scene_of(const QString& body) {
    return scene_of(Document::from_text("<scene version='3.0.0'>" + body.toStdString() + "</scene>"));
}

inline Image picture(const std::shared_ptr<const Scene>& scene, const RenderOptions& options, int threads = 0) {
    Render render(scene, options);
    with_threads(threads, [&] { render.run(); });
    if (render.statistics().non_finite_samples > 0) throw std::runtime_error("a sample is not finite");
    return render.image();
}

/// The message with which a scene is refused, or nothing.
inline QString refusal(const QString& body) {
    try {
        const Render render(scene_of(body));
    } catch (const SceneError& error) {
        return error.what();
    }
    return {};
}

inline Color average(const Image& image, Region region) {
    Color sum;
    for (int y = 0; y < region.height; ++y) {
        for (int x = 0; x < region.width; ++x) sum += image.color(region.x + x, region.y + y);
    }
    return sum / static_cast<float>(region.width * region.height);
}

inline Color average(const Image& image) { return average(image, {0, 0, image.width, image.height}); }

/// In the worst channel.
inline float relative_error(Color found, Color expected, float floor = 0) {
    const Color error = (found - expected) / (expected + floor);
    return is_finite(error) ? max(abs(error.r), max(abs(error.g), abs(error.b))) : infinity;
}

/// The root mean square of the relative errors of blocks of pixels.
inline float block_error(const Image& image, const Image& reference, int block) {
    const float floor = mean(average(reference)) / 4;
    float sum = 0;
    float blocks = 0;
    for (int y = 0; y < image.height; y += block) {
        for (int x = 0; x < image.width; x += block, ++blocks) {
            const Region region{x, y, block, block};
            sum += square(relative_error(average(image, region), average(reference, region), floor));
        }
    }
    return sqrt(sum / blocks);
}

}  // namespace lucida
