#include "scene/defaults.h"

#include <lucida/math/functions.h>

#include <map>

namespace lucida {

Node default_node(Kind kind) {
    static const std::map<Kind, std::string> types{{Kind::material, "diffuse"}, {Kind::camera, "perspective"},
                                                   {Kind::film, "hdrfilm"},     {Kind::filter, "gaussian"},
                                                   {Kind::sampler, "sobol"},    {Kind::integrator, "path"}};
    Node node{.kind = kind, .type = types.at(kind)};
    if (kind == Kind::sampler) node.set("sample_count", std::int64_t{64});
    return node;
}

NodePtr black_material() {
    Node node = default_node(Kind::material);
    node.set("reflectance", Color(0));
    return std::make_shared<const Node>(std::move(node));
}

Node framing_camera(const Bounds& bounds) {
    constexpr float fov = 35;
    const bool sized = !bounds.empty() && length(bounds.size()) > 0;
    const Vec3 center = sized ? bounds.center() : Vec3{};
    const float distance = (sized ? length(bounds.size()) / 2 : 1) / sin(radians(fov / 2));
    const Vec3 eye = center + normalize(Vec3{0.4F, 0.35F, 1}) * distance;
    Node node = default_node(Kind::camera);
    node.set("fov", double{fov});
    node.set("fov_axis", std::string("smaller"));
    node.set("near_clip", distance * 1e-3);
    node.set("far_clip", distance * 1e4);
    node.set("to_world", Matrix::look_at({eye.x, eye.y, eye.z}, {center.x, center.y, center.z}, {0, 1, 0}));
    return node;
}

}  // namespace lucida
