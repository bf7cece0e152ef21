#include "cuda/stage.h"

#include "cuda/copies.h"

#include <algorithm>

namespace lucida::gpu {
namespace {

struct TreeCopy {
    Store store;
    Shapes shapes;
    std::vector<const Vertex*> vertices;  ///< For each member.
    std::size_t items = 0;
};

TreeView upload_tree(Store& store, const CompressedTree& tree) {
    return {store.upload(tree.nodes), store.upload(tree.leaves)};
}

TreeCopy upload_tree(const Tree& tree) {
    TreeCopy copy;
    const CompressedTree compressed = compress(tree.hierarchy);
    copy.shapes = {upload_tree(copy.store, compressed), copy.store.upload(tree.records), nullptr, tree.triangles};
    copy.items = std::ranges::count(compressed.leaves, 1U, &Quad::is_item);

    std::vector<Vertex> vertices;
    std::vector<std::size_t> firsts;
    for (const Tree::Member& member : tree.members) {
        firsts.push_back(vertices.size());
        if (member.vertices == nullptr) continue;
        vertices.insert(vertices.end(), member.vertices, member.vertices + member.primitive->mesh.vertices.size());
    }
    const Vertex* const start = copy.store.upload(vertices);
    for (const std::size_t first : firsts) copy.vertices.push_back(start + first);
    finish();
    return copy;
}

}  // namespace

Upload::Upload(const SceneData& rendered, const View& seen) : scene(rendered), view(seen), objects(scene, view) {
    const World& world = scene.world;
    std::unordered_map<const Geometry*, Shapes> shapes;
    for (const auto& geometry : world.geometries) shapes[geometry.get()] = upload(*geometry);
    std::vector<Placed> instances;
    instances.reserve(world.instances.size());
    for (const Instance& instance : world.instances) {
        instances.push_back({shapes.at(instance.geometry),
                             instance.motion ? upload(*instance.motion) : Pose{.fixed = instance.to_world},
                             instance.first_emitter});
    }
    stage = {instances.front().shapes, store.upload(instances), upload_tree(store, compress(world.top)),
             store.upload(world.endless), static_cast<int>(world.endless.size())};
    most_pieces = most_pieces * instances.size() + world.endless.size();

    const LightSet& lights = scene.lights;
    lamps = {store.upload(lights.emitters),
             store.upload(lights.tree.nodes),
             store.upload(lights.tree.light_at),
             store.upload(lights.tree.place_of),
             store.upload(lights.shares),
             static_cast<uint32_t>(lights.bounds.size()),
             static_cast<uint32_t>(lights.emitters.size())};
    camera = upload(view.to_world);
    finish();
}

Pose Upload::upload(const Motion& motion) {
    std::vector<Pose::Link> links;
    links.reserve(motion.links.size());
    for (const auto& [before, track] : motion.links) {
        links.push_back({before, store.upload(track->keys), static_cast<int>(track->keys.size())});
    }
    return {store.upload(links), static_cast<int>(links.size()), motion.fixed.affine()};
}

Shapes Upload::upload(const Geometry& geometry) {
    const Tree& tree = *geometry.tree;
    const auto copy = shared_copy<TreeCopy>(geometry.tree, [&] { return upload_tree(tree); });
    trees.push_back(copy);
    most_pieces = std::max(most_pieces, copy->items);
    std::vector<Member> members(tree.members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Tree::Member& member = tree.members[i];
        const Part& part = geometry.parts[i];
        if (member.is_hidden) continue;
        members[i] = {part.finish,
                      copy->vertices[i],
                      upload_attributes(member.primitive->mesh),
                      member.first,
                      part.first_emitter,
                      member.primitive->pieces.empty() ? 0 : objects.first_entry(*member.primitive),
                      part.blocks_light,
                      member.to_tree,
                      member.to_local};
    }
    Shapes shapes = copy->shapes;
    shapes.members = store.upload(members);
    return shapes;
}

const Attribute* Upload::upload_attributes(const Mesh& mesh) {
    if (mesh.attributes.empty()) return nullptr;
    const auto [known, is_new] = attributes.try_emplace(&mesh);
    if (!is_new) return known->second;
    std::vector<Attribute> list;
    for (const std::string_view name : objects.attribute_names) {
        const auto found = std::ranges::find(mesh.attributes, name, &MeshAttribute::name);
        list.push_back(found == mesh.attributes.end() ? Attribute{}
                                                      : Attribute{store.upload(found->values), found->per_face});
    }
    return known->second = store.upload(list);
}

}  // namespace lucida::gpu
