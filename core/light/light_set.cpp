#include "light/light_set.h"

#include "trace/placing.h"

#include <algorithm>
#include <numeric>

namespace lucida {
namespace {

constexpr uint64_t most_emitters = 20'000'000;

Emitter triangle_emitter(const Tree& tree, uint32_t primitive, const Finish& finish, const Affine& map) {
    const Vertex* const vertices = tree.member_of(primitive).vertices;
    const Triangle& corners = tree.records[primitive].corners;
    const Vertex& a = vertices[corners[0]];
    const Vertex& b = vertices[corners[1]];
    const Vertex& c = vertices[corners[2]];
    const Vec3 normal = cross(b.position - a.position, c.position - a.position);
    const float front = finish.smooth ? sign(dot(normal, a.normal + b.normal + c.normal)) : finish.winding;
    return {.corner = map.point(a.position),
            .edge1 = map.vector(b.position - a.position),
            .edge2 = map.vector(c.position - a.position),
            .uv = finish.has_uvs ? a.uv : Vec2{},
            .uv_edge1 = finish.has_uvs ? b.uv - a.uv : Vec2{1, 0},
            .uv_edge2 = finish.has_uvs ? c.uv - a.uv : Vec2{0, 1},
            .front = front * finish.side * sign(map.determinant()),
            .kind = EmitterKind::triangle};
}

}  // namespace

LightSet::LightSet(World& world, const ObjectTable& table, std::span<const Made* const> lights) {
    uint64_t count = 0;
    for (Instance& instance : world.instances) {
        instance.first_emitter = static_cast<uint32_t>(count);
        count += instance.geometry->emitters;
    }
    if (count > most_emitters)
        throw std::length_error("the scene has more than the limit of 20,000,000 glowing primitives");

    const auto extent_of = [&](ObjectId light) { return static_cast<const Light&>(*table[light].object).extent; };
    for (uint32_t index = 0; index < world.instances.size(); ++index) {
        const Instance& instance = world.instances[index];
        for (std::size_t member = 0; instance.geometry->emitters > 0 && member < instance.geometry->parts.size();
             ++member) {
            const ObjectId light = instance.geometry->parts[member].finish.light;
            if (light != ObjectId::none)
                add_part(instance, index, member, extent_of(light).strength * weight_of(table, light));
        }
    }
    for (const Made* light : lights) {
        const LightExtent extent = extent_of(light->id);
        if (extent.reach != Reach::point || !(extent.strength > 0)) continue;
        emitters.push_back({.kind = EmitterKind::point, .light = light->id});
        bounds.push_back({{extent.position, extent.position},
                          extent.axis,
                          min(acos(extent.cos_spread), pi),
                          extent.strength * weight_of(table, light->id)});
    }
    tree = LightTree(bounds);

    // Nothing tells how much of a distant light gets in, so each has as many samples as all the near ones.
    shares = {std::ranges::any_of(bounds, [](const LightBounds& b) { return b.strength > 0; }) ? 1.0F : 0.0F};
    for (const Made* light : lights) {
        const LightExtent extent = extent_of(light->id);
        if (extent.reach == Reach::point || !(extent.strength > 0)) continue;
        const bool surrounds = extent.reach == Reach::environment;
        if (surrounds) environment = static_cast<uint32_t>(emitters.size());
        emitters.push_back(
            {.kind = surrounds ? EmitterKind::environment : EmitterKind::directional, .light = light->id});
        shares.push_back(weight_of(table, light->id));
    }
    const float total = std::accumulate(shares.begin(), shares.end(), 1e-30F);
    for (float& share : shares) share /= total;

    for (const Emitter& emitter : emitters) {
        has_triangles |= emitter.kind == EmitterKind::triangle;
        has_pieces |= emitter.kind == EmitterKind::piece;
        has_free_lights |= emitter.primitive == no_index;
        has_textures |= table[ObjectId{table[emitter.light].group}].has_textures;
    }
}

void LightSet::add_part(const Instance& instance, uint32_t instance_index, std::size_t member_index, float radiance) {
    const Tree& shapes = *instance.geometry->tree;
    const Tree::Member& member = shapes.members[member_index];
    const Finish& finish = instance.geometry->parts[member_index].finish;
    const Primitive& primitive = *member.primitive;
    const auto add = [&](Emitter emitter, uint32_t number, const Bounds& box, Vec3 area_vector, bool flat) {
        emitter.light = finish.light;
        emitter.instance = instance_index;
        emitter.primitive = number;
        emitters.push_back(emitter);
        const float area = length(area_vector);
        const bool faces_one_way = flat && !instance.motion && area > 0;
        bounds.push_back({instance.sweep(box), faces_one_way ? area_vector / area : Vec3{0, 0, 1},
                          faces_one_way ? 0 : pi, radiance * max(area, 1e-20F) * (flat ? 1 : 0.25F)});
    };

    for (uint32_t number = member.first; number < member.first + primitive.mesh.triangles.size(); ++number) {
        const Emitter placed = triangle_emitter(shapes, number, finish, instance.to_world);
        Bounds box;
        for (const Vec3 corner : shapes.corners(number)) box.add(corner);
        add(instance.motion ? triangle_emitter(shapes, number, finish, {}) : placed, number, box,
            cross(placed.edge1, placed.edge2) * (placed.front / 2), true);
        has_moving_triangles |= instance.motion != nullptr;
    }
    if (!primitive.pieces.empty()) {
        const bool flat = primitive.facing != Vec3{};
        const Vec3 normal = (instance.to_world * member.to_tree).normal(flat ? primitive.facing : normalize(splat(1)));
        add({.kind = EmitterKind::piece}, member.first, member.bounds, normal * (primitive.area * finish.side), flat);
    }
}

uint32_t LightSet::emitter_of(const World& world, uint32_t instance, uint32_t primitive) {
    const Instance& owner = world.instances[instance];
    return owner.first_emitter + owner.geometry->part_of(primitive).first_emitter + primitive -
           owner.geometry->tree->member_of(primitive).first;
}

}  // namespace lucida
