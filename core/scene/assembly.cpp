#include "scene/assembly.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace lucida {
namespace {

/// Counted after nested groups are multiplied out.
constexpr double most_instances = 20'000'000;
/// Past this many edited shapes, one new tree is quicker than a tree for each.
constexpr std::size_t most_loose_shapes = 2000;

const Vertex no_vertex{};

const ShapeCommon& common_of(const Made& shape) { return std::get<ShapeCommon>(shape.common); }
const Primitive& primitive_of(const Made& shape) { return shape.primitive->as<Primitive>(); }
bool is_group(const Made& shape) { return !primitive_of(shape).members.empty() || !primitive_of(shape).is_drawn; }
bool stands_still(const Made& shape) { return !is_group(shape) && !common_of(shape).to_world.moves(); }

/// A group that is only defined inside another is not shown by it.
std::vector<const Made*> shown_members(const Made& group) {
    std::vector<const Made*> members;
    for (const Argument& argument : group.primitive->arguments) {
        const Made* const member = argument.child.get();
        if (member == nullptr || member->node->kind != Kind::primitive) continue;
        if (primitive_of(group).is_drawn || primitive_of(*member).is_drawn) members.push_back(member);
    }
    return members;
}

struct Entry {
    const Made* shape = nullptr;
    int object = -1;
};

/// What a Geometry is made from.
struct Plan {
    std::vector<Entry> entries{};
    bool placed = true;                  ///< False where the instance carries the one shape's transform.
    ObjectId material = ObjectId::none;  ///< An instance's own, in place of its members'.
};

class Assembler {
public:
    Assembler(const AssemblyInput& source, TreeStore& trees) : input(source), store(trees) {}

    Assembly run() {
        std::vector<Entry> still;
        add_instance(add_geometry({}), {}, -1);
        double instance_count = 0;
        for (int index = 0; index < std::ssize(input.nodes); ++index) {
            const Made* const shape = input.objects[index].get();
            const Node& node = *input.nodes[index];
            if (node.kind != Kind::primitive || node.hidden || !primitive_of(*shape).is_drawn) continue;
            if (stands_still(*shape)) {
                still.push_back({shape, index});
                continue;
            }
            instance_count += count_instances(*shape);
            if (instance_count > most_instances) {
                throw SceneError(node.origin, "the scene expands to more than the limit of 20,000,000 instances");
            }
            expand(*shape, {}, index, ObjectId::none);
        }
        if (input.rebuild == Rebuild::whole || !reuse_main_tree(still)) plans[0].entries = std::move(still);
        build_geometries();
        if (!result.has_loose_shapes) store.set_last_whole(result.world.geometries[0]->tree);
        result.world.complete();
        measure_objects();
        result.trees_built = trees_built;
        return std::move(result);
    }

private:
    struct GroupFacts {
        std::vector<Entry> still;
        std::vector<const Made*> others;
        double instances = 0;
    };

    const GroupFacts& facts_of(const Made& group) {
        if (const auto found = groups.find(group.primitive.get()); found != groups.end()) return found->second;
        GroupFacts facts;
        for (const Made* member : shown_members(group)) {
            if (stands_still(*member)) {
                facts.still.push_back({member});
            } else {
                facts.others.push_back(member);
                facts.instances += count_instances(*member);
            }
        }
        facts.instances = std::max(facts.instances + (facts.still.empty() ? 0 : 1), 1.0);
        return groups[group.primitive.get()] = std::move(facts);
    }

    double count_instances(const Made& shape) { return is_group(shape) ? facts_of(shape).instances : 1; }

    void expand(const Made& shape, const Motion& outer, int object, ObjectId material) {
        const Motion motion = outer * common_of(shape).to_world;
        if (!is_group(shape)) {
            return add_instance(geometry_for(&shape, material, [&] { return Plan{{{&shape}}, false, material}; }),
                                motion, object);
        }
        if (material == ObjectId::none) material = common_of(shape).material.id;
        const GroupFacts& facts = facts_of(shape);
        if (!facts.still.empty()) {
            add_instance(geometry_for(&facts, material, [&] { return Plan{facts.still, true, material}; }), motion,
                         object);
        }
        for (const Made* member : facts.others) expand(*member, motion, object, material);
    }

    template <class MakePlan>
    const Geometry* geometry_for(const void* source, ObjectId material, const MakePlan& plan) {
        const Geometry*& geometry = shared_geometries[{source, material}];
        if (geometry == nullptr) geometry = add_geometry(plan());
        return geometry;
    }

    const Geometry* add_geometry(Plan plan) {
        plans.push_back(std::move(plan));
        return result.world.geometries.emplace_back(std::make_unique<Geometry>()).get();
    }

    void add_instance(const Geometry* geometry, const Motion& motion, int object) {
        result.world.instances.push_back({.geometry = geometry,
                                          .to_world = motion.first(),
                                          .motion = motion.moves() ? std::make_shared<Motion>(motion) : nullptr,
                                          .object = object});
    }

    static Placement placement_of(const Made& shape, bool placed) {
        const Affine map = placed ? shape.as<Shape>().to_world : Affine{};
        return {map,
                Key().add(shape.primitive->key).add(map).value,
                {shape.primitive, &primitive_of(shape)},
                shape.primitive->group};
    }

    /// Keeps the last whole tree with the shapes that have changed masked out, and makes instances of the new ones.
    bool reuse_main_tree(const std::vector<Entry>& still) {
        std::shared_ptr<const Tree> tree = store.last_whole();
        if (!tree) return false;
        std::unordered_multimap<uint64_t, std::size_t> unclaimed(tree->members.size());
        for (std::size_t i = 0; i < tree->members.size(); ++i) unclaimed.emplace(tree->members[i].key, i);
        std::vector<Entry> kept(tree->members.size());
        std::vector<Entry> loose;
        for (const Entry& entry : still) {
            if (const auto found = unclaimed.find(placement_of(*entry.shape, true).key); found != unclaimed.end()) {
                kept[found->second] = entry;
                unclaimed.erase(found);
            } else {
                loose.push_back(entry);
            }
        }
        if (loose.size() > most_loose_shapes || unclaimed.size() == kept.size()) return false;

        if (!unclaimed.empty()) {
            std::vector<bool> hidden(kept.size());
            Key key;
            for (std::size_t i = 0; i < kept.size(); ++i) {
                hidden[i] = kept[i].shape == nullptr;
                key.add(tree->members[i].key + (hidden[i] ? 1 : 0));
            }
            const auto known = store.trees.find(key.value);
            tree = known ? known : store.trees.insert(key.value, std::make_unique<Tree>(*tree, hidden));
        }
        result.world.geometries[0]->tree = tree;
        plans[0].entries = std::move(kept);
        for (const Entry& entry : loose) expand(*entry.shape, {}, entry.object, ObjectId::none);
        result.has_loose_shapes = !loose.empty() || !unclaimed.empty();
        return true;
    }

    void build_geometries() {
        // Geometries that differ only in materials share a tree.
        std::unordered_map<uint64_t, std::size_t> first_with_key;
        std::vector<std::size_t> owners(plans.size());
        std::vector<std::vector<Placement>> placements(plans.size());
        std::vector<uint64_t> keys(plans.size());
        auto& geometries = result.world.geometries;
        for (std::size_t i = geometries[0]->tree ? 1 : 0; i < plans.size(); ++i) {
            Key key = Key().add(plans[i].placed);
            for (const Entry& entry : plans[i].entries) {
                key.add(placements[i].emplace_back(placement_of(*entry.shape, plans[i].placed)).key);
            }
            keys[i] = key.value;
            owners[i] = first_with_key.try_emplace(key.value, i).first->second;
        }
        tbb::parallel_for(std::size_t{0}, plans.size(), [&](std::size_t i) {
            auto& tree = geometries[i]->tree;
            if (owners[i] != i || tree) return;
            tree = store.trees.find(keys[i]);
            if (tree) return;
            const bool hurry = input.rebuild == Rebuild::edited && !plans[i].placed;
            tree = store.trees.insert(keys[i], std::make_unique<Tree>(placements[i], hurry));
            ++trees_built;
        });
        for (std::size_t i = 0; i < plans.size(); ++i) {
            geometries[i]->tree = geometries[owners[i]]->tree;
            add_parts(*geometries[i], plans[i]);
        }
    }

    void add_parts(Geometry& geometry, const Plan& plan) const {
        geometry.parts.assign(plan.entries.size() + 1, {.vertices = &no_vertex});
        for (std::size_t i = 0; i < plan.entries.size(); ++i) {
            const Tree::Member& member = geometry.tree->members[i];
            Part& part = geometry.parts[i];
            if (member.vertices != nullptr) part.vertices = member.vertices;
            if (plan.entries[i].shape == nullptr) continue;

            const ShapeCommon& common = common_of(*plan.entries[i].shape);
            const Primitive& primitive = *member.primitive;
            ObjectId material = plan.material != ObjectId::none ? plan.material : common.material.id;
            if (material == ObjectId::none) material = common.light ? input.black_material : input.plain_material;
            part.finish = {material,
                           common.light.id,
                           common.interior.id,
                           common.exterior.id,
                           common.flip_normals ? -1.0F : 1.0F,
                           member.to_tree.determinant() < 0 ? -1.0F : 1.0F,
                           !primitive.mesh.flat,
                           primitive.mesh.has_uvs};
            part.object = plan.entries[i].object;
            part.blocks_light = !input.table->lets_light_through(material);
            part.first_emitter = geometry.emitters;
            if (common.light)
                geometry.emitters += static_cast<uint32_t>(primitive.mesh.triangles.size() + primitive.pieces.size());
        }
    }

    void measure_objects() {
        const World& world = result.world;
        result.object_bounds.resize(input.nodes.size());
        for (std::size_t i = 0; i < plans[0].entries.size(); ++i) {
            const int object = plans[0].entries[i].object;
            if (object >= 0) result.object_bounds[object] = world.main_tree().members[i].bounds;
        }
        for (const Instance& instance : std::span(world.instances).subspan(1)) {
            const Tree& tree = *instance.geometry->tree;
            result.object_bounds[instance.object].add(
                instance.to_world.bounds(tree.members.size() == 1 ? tree.members[0].bounds : tree.hierarchy.bounds));
        }
    }

    const AssemblyInput& input;
    TreeStore& store;
    Assembly result;
    std::vector<Plan> plans;  ///< One for each geometry.
    std::unordered_map<const Made*, GroupFacts> groups;
    std::map<std::pair<const void*, ObjectId>, const Geometry*> shared_geometries;
    std::atomic<std::size_t> trees_built = 0;
};

}  // namespace

Assembly assemble(const AssemblyInput& input, TreeStore& store) { return Assembler(input, store).run(); }

}  // namespace lucida
