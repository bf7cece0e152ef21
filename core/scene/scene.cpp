#include "scene/defaults.h"
#include "scene/scene_data.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <set>
#include <utility>

namespace lucida {
namespace {

/// These depend on a render's options, and an unknown one does no harm until it is used.
bool is_made_by_render(const Node& node) {
    return node.kind == Kind::camera || node.kind == Kind::integrator || node.kind == Kind::film ||
           node.kind == Kind::sampler || node.kind == Kind::filter;
}

void make_objects(SceneData& scene) {
    std::vector<NodePtr> nodes;
    std::ranges::copy_if(scene.source.objects, std::back_inserter(nodes),
                         [](auto& node) { return !is_made_by_render(*node); });
    for (const NodePtr& node : scene.source.objects) {
        if (node->kind == Kind::camera && node->child(Kind::medium)) nodes.push_back(node->child(Kind::medium));
    }
    nodes.push_back(std::make_shared<const Node>(default_node(Kind::material)));
    nodes.push_back(black_material());
    const std::vector<MadePtr> made =
        scene.workshop->make({nodes, scene.source.search_path}, &scene.statistics.objects_made);

    auto next = made.begin();
    for (const NodePtr& node : scene.source.objects)
        scene.objects.push_back(is_made_by_render(*node) ? nullptr : *next++);
    scene.objects.insert(scene.objects.end(), next, made.end());
}

void fill_table(SceneData& scene) {
    std::set<std::filesystem::path> assets;
    std::set<ObjectId> held_lights;
    scene.warnings = scene.source.warnings;
    const std::function<void(const Made&)> note = [&](const Made& made) {
        std::ranges::copy(made.warnings, std::back_inserter(scene.warnings));
        if (made.node->kind == Kind::material && !made.as<Material>().has_specular_rays) {
            scene.facts.has_unlisted_specular_rays |= has(made.as<Material>().lobes, Lobe::specular);
        }
        for (const Argument& argument : made.arguments) {
            if (!argument.path.empty()) assets.emplace(argument.path);
            if (!argument.child) continue;
            if (argument.child->node->kind == Kind::light) held_lights.insert(argument.child->id);
            scene.facts.has_media |= argument.child->node->kind == Kind::medium && made.node->kind == Kind::primitive;
        }
    };
    for (const MadePtr& made : scene.objects) {
        if (made) scene.table.add(*made, note);
    }
    scene.table.find_groups();
    scene.assets.assign(assets.begin(), assets.end());

    for (std::size_t i = 0; const NodePtr& node : scene.source.objects) {
        const MadePtr& made = scene.objects[i++];
        if (node->kind == Kind::light && node->id.empty() && made->as<Light>().extent.reach == Reach::surface &&
            !held_lights.contains(made->id)) {
            throw SceneError(node->origin, title_of(*node) + " must stand inside a shape");
        }
    }
}

void add_lights(SceneData& scene) {
    std::vector<const Made*> lights;
    bool surrounded = false;
    for (std::size_t i = 0; i < scene.source.objects.size(); ++i) {
        const Node& node = *scene.source.objects[i];
        if (node.kind != Kind::light || node.hidden) continue;
        const LightExtent& extent = scene.objects[i]->as<Light>().extent;
        if (extent.reach == Reach::environment && extent.strength > 0 && std::exchange(surrounded, true)) {
            throw SceneError(node.origin, "a scene can have only one environment light, and this is a second");
        }
        if (extent.reach != Reach::surface) lights.push_back(scene.objects[i].get());
        if (extent.reach == Reach::point) scene.object_bounds[i].add(extent.position);
    }
    scene.lights = LightSet(scene.world, scene.table, lights);
}

void sum_up(SceneData& scene) {
    for (const auto& geometry : scene.world.geometries) {
        scene.statistics.triangles += geometry->tree->triangles;
        scene.statistics.other_primitives += geometry->tree->primitives - geometry->tree->triangles;
    }
    scene.statistics.instances = scene.world.instances.size() - 1;
    scene.statistics.emitters = scene.lights.emitters.size();
    scene.statistics.trees_built = scene.trees_built;

    for (std::size_t i = 0; i < scene.object_bounds.size(); ++i) {
        const Bounds& box = scene.object_bounds[i];
        if (scene.source.objects[i]->kind == Kind::primitive && box.finite()) scene.facts.bounds.add(box);
    }
    scene.facts.bounds.add(scene.world.top.bounds);
    scene.facts.emitters = static_cast<int>(scene.lights.emitters.size());
    scene.facts.has_surface_lights = scene.lights.has_triangles || scene.lights.has_pieces;
    scene.facts.has_environment = scene.lights.environment != no_index;
    scene.facts.lobes = scene.table.lobes;
}

}  // namespace

Scene::Scene(std::unique_ptr<SceneData> data) : contents(std::move(data)) {}
Scene::~Scene() = default;

const ResolvedScene& Scene::source() const { return contents->source; }
const std::vector<std::string>& Scene::warnings() const { return contents->warnings; }
const std::vector<std::filesystem::path>& Scene::assets() const { return contents->assets; }
const SceneStatistics& Scene::statistics() const { return contents->statistics; }
Bounds Scene::bounds() const { return contents->facts.bounds; }
Bounds Scene::bounds(std::size_t index) const { return contents->object_bounds.at(index); }
bool Scene::has_loose_shapes() const { return contents->has_loose_shapes; }

struct SceneBuilder::State {
    std::shared_ptr<Workshop> workshop;
    TreeStore trees;
};

SceneBuilder::SceneBuilder(Registry& registry) : state(std::make_unique<State>()) {
    state->workshop = std::make_shared<Workshop>(registry);
}
SceneBuilder::~SceneBuilder() = default;

std::shared_ptr<const Scene> SceneBuilder::build(ResolvedScene source, Rebuild rebuild) {
    auto scene = std::make_unique<SceneData>();
    scene->source = std::move(source);
    scene->workshop = state->workshop;
    make_objects(*scene);
    fill_table(*scene);
    try {
        const auto defaults = scene->objects.rbegin();
        static_cast<Assembly&>(*scene) =
            assemble({scene->source.objects, scene->objects, &scene->table, defaults[1]->id, defaults[0]->id, rebuild},
                     state->trees);
        add_lights(*scene);
    } catch (const std::length_error& limit) {
        throw SceneError({std::make_shared<std::filesystem::path>(scene->source.file)}, limit.what());
    }
    sum_up(*scene);
    return std::make_shared<const Scene>(std::move(scene));
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads <= 0) return work();
    // Without this, TBB gives no more threads than there are cores.
    const tbb::global_control most(tbb::global_control::max_allowed_parallelism,
                                   std::max(threads, tbb::this_task_arena::max_concurrency()));
    tbb::task_arena(threads).execute(work);
}

}  // namespace lucida
