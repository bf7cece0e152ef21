#include "view/cameras.h"

#include "model/convert.h"
#include "model/factory.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lucida::editor {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180;

/// What the object has, or its plugin's default, or `missing` if the plugin has no such parameter.
template <class T>
T setting(const Catalog& catalog, const Node& node, std::string_view name, T missing) {
    for (const Binding& binding : catalog.bind(node)) {
        if (binding.parameter == nullptr || binding.parameter->name != name) continue;
        if (const Value value = value_of(node, *binding.parameter); std::holds_alternative<T>(value))
            return std::get<T>(value);
    }
    return missing;
}

}  // namespace

QSize film_size(const Catalog& catalog, const Node& camera) {
    const NodePtr film = camera.child(Kind::film) ? camera.child(Kind::film) : make_node(Kind::film, "hdrfilm");
    const auto side = [&](const char* name) {
        return static_cast<int>(std::clamp<std::int64_t>(setting<std::int64_t>(catalog, *film, name, 512), 1, 1 << 20));
    };
    return {side("width"), side("height")};
}

Lens lens_of(const Catalog& catalog, const Node& camera) {
    const Affine pose = setting(catalog, camera, "to_world", Matrix{}).affine();
    Lens lens{{normalize(pose.x), normalize(pose.y), normalize(pose.z), pose.origin}};
    const QSizeF film = film_size(catalog, camera);
    if (camera.type == "orthographic") {
        lens.parallel = true;
        lens.half_height = length(pose.y) * static_cast<float>(film.height() / film.width());
        return lens;
    }
    double half = std::tan(setting(catalog, camera, "fov", 0.0) / 2 * radians_a_degree);
    QString axis = qt(setting<std::string>(catalog, camera, "fov_axis", "x")).toLower();
    if (camera.find("fov") == nullptr) {
        // Millimetres on 36 x 24 film.
        const double focal = qt(setting<std::string>(catalog, camera, "focal_length", "")).remove("mm").toDouble();
        half = std::hypot(36, 24) / 2 / (focal > 0 ? focal : 50);
        axis = "diagonal";
    }
    const std::map<QString, double> spans{{"y", film.height()},
                                          {"diagonal", std::hypot(film.width(), film.height())},
                                          {"smaller", std::min(film.width(), film.height())},
                                          {"larger", std::max(film.width(), film.height())}};
    if (half > 0)
        lens.half_height =
            static_cast<float>(half * film.height() / (spans.contains(axis) ? spans.at(axis) : film.width()));
    return lens;
}

NodePtr camera_for(const Lens& lens, QSize size) {
    Node camera{.kind = Kind::camera, .type = lens.parallel ? "orthographic" : "perspective"};
    const double half_width = static_cast<double>(lens.half_height) * size.width() / size.height();
    const double scale = lens.parallel ? half_width : 1;
    camera.set("to_world", Matrix::from(lens.pose) * Matrix::scaling({scale, scale, 1}));
    if (!lens.parallel) camera.set("fov", 2 * std::atan(half_width) / radians_a_degree);
    camera.set("near_clip", 1e-9);
    camera.set("far_clip", 1e18);
    return with_preview_film(camera, size);
}

NodePtr with_preview_film(const Node& camera, QSize size) {
    auto copy = std::make_shared<Node>(camera);
    std::erase_if(copy->properties, [](const Property& property) {
        const NodePtr child = nested(&property);
        return child && (child->kind == Kind::film || child->kind == Kind::sampler);
    });
    copy->properties.push_back({"", make_node(Kind::film, "hdrfilm",
                                              {{"width", std::int64_t{size.width()}},
                                               {"height", std::int64_t{size.height()}},
                                               {"pixel_format", std::string("rgba")},
                                               {"", make_node(Kind::filter, "box")}})});
    return copy;
}

}  // namespace lucida::editor
