#include "render/view.h"

#include <lucida/render/denoise.h>

#include "render/sample_steps.h"
#include "render/wave_state.h"
#include "scene/defaults.h"

#include <fmt/format.h>

#include <algorithm>

namespace lucida {
namespace {

constexpr int longest_side = 65536;
constexpr double most_pixels = 1U << 28U;

Origin whole_file(const SceneData& scene) { return {std::make_shared<std::filesystem::path>(scene.source.file)}; }

NodePtr choose_camera(const SceneData& scene, const RenderOptions& options) {
    if (options.camera_node) return options.camera_node;
    std::vector<std::string_view> ids;
    for (const NodePtr& node : scene.source.objects) {
        if (node->kind != Kind::camera) continue;
        if (options.camera.empty() || node->id == options.camera || std::to_string(ids.size()) == options.camera)
            return node;
        ids.emplace_back(node->id);
    }
    if (options.camera.empty()) return std::make_shared<const Node>(framing_camera(scene.facts.bounds));
    throw SceneError(whole_file(scene), fmt::format("there is no camera \"{}\" among the scene's {}{}", options.camera,
                                                    ids.size(), suggestion(options.camera, ids)));
}

/// The node as another type, with those of its parameters that the type declares.
Node retyped(Node node, const std::string& type, Registry& registry) {
    if (type.empty() || type == node.type) return node;
    try {
        const Declaration& declaration = registry.get(node.kind, type).declaration;
        const auto common = common_parameters(node.kind);
        std::erase_if(node.properties, [&](const Property& property) {
            return declaration.find(property.name) == nullptr &&
                   std::ranges::count(common, property.name, &Parameter::name) == 0;
        });
    } catch (const PluginError& error) {
        throw SceneError({}, error.what());
    }
    node.type = type;
    return node;
}

Node child_or_default(const Node& parent, Kind kind) {
    const NodePtr child = parent.child(kind);
    return child ? *child : default_node(kind);
}

NodePtr replace_child(Node& parent, Node child) {
    const NodePtr old = parent.child(child.kind);
    auto fresh = std::make_shared<const Node>(std::move(child));
    const auto found = std::ranges::find_if(parent.properties, [&](const Property& property) {
        return std::holds_alternative<NodePtr>(property.value) && std::get<NodePtr>(property.value) == old;
    });
    (found == parent.properties.end() ? parent.properties.emplace_back() : *found).value = fresh;
    return fresh;
}

Node film_node(const Node& camera, const RenderOptions& options) {
    Node film = child_or_default(camera, Kind::film);
    replace_child(film, child_or_default(film, Kind::filter));
    if (options.size) {
        // The scene's crop window counts pixels of another size.
        std::erase_if(film.properties, [](const Property& property) { return property.name.starts_with("crop_"); });
        film.set("width", std::int64_t{options.size->width});
        film.set("height", std::int64_t{options.size->height});
    }
    return film;
}

Node integrator_node(const SceneData& scene) {
    const Node* chosen = nullptr;
    for (const NodePtr& node : scene.source.objects) {
        if (node->kind != Kind::integrator) continue;
        if (chosen != nullptr)
            throw SceneError(node->origin, "a scene can have only one integrator, and this is a second");
        chosen = node.get();
    }
    return chosen != nullptr ? *chosen : default_node(Kind::integrator);
}

/// An integrator that only adds layers stays, and the one inside it takes the type.
Node retyped_integrator(Node node, const std::string& type, Registry& registry) {
    if (type == node.type || !node.child(Kind::integrator)) return retyped(std::move(node), type, registry);
    replace_child(node, retyped(*node.child(Kind::integrator), type, registry));
    return node;
}

void add_layers(std::vector<Layer>& layers, const std::vector<Layer>& more) {
    for (const Layer& layer : more) {
        const auto same = std::ranges::find(layers, layer.name, &Layer::name);
        if (same == layers.end()) {
            layers.push_back(layer);
        } else if (*same != layer) {
            throw SceneError({}, fmt::format(R"(two layers are named "{}")", layer.name));
        }
    }
}

void check_film(const Film& film, const Node& node, const Region& crop) {
    if (max(film.width, film.height) > longest_side || static_cast<double>(film.width) * film.height > most_pixels) {
        const Property* const side = node.find(film.width >= film.height ? "width" : "height");
        throw SceneError(side != nullptr ? side->origin : node.origin,
                         fmt::format("a film of {} x {} pixels is past the limit of {} a side and {} in all",
                                     film.width, film.height, longest_side, most_pixels));
    }
    if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 || crop.width > film.width - crop.x ||
        crop.height > film.height - crop.y) {
        throw SceneError({}, fmt::format("the crop {},{},{},{} does not lie within the film of {} x {} pixels", crop.x,
                                         crop.y, crop.width, crop.height, film.width, film.height));
    }
}

}  // namespace

View::View(const SceneData& scene, const RenderOptions& options) : camera_node(choose_camera(scene, options)) {
    Registry& registry = scene.workshop->registry;
    const auto make = [&](const NodePtr& node, float aspect = 1) {
        return scene.workshop->make({{&node, 1}, scene.source.search_path, aspect}).front();
    };

    Node sensor = *camera_node;
    const NodePtr sized_film = replace_child(sensor, film_node(sensor, options));
    replace_child(sensor, retyped(child_or_default(sensor, Kind::sampler), options.sampler, registry));
    const MadePtr made_film = make(sized_film);
    size = {made_film->as<Film>().width, made_film->as<Film>().height};
    crop = options.crop.value_or(made_film->as<Film>().crop);
    check_film(made_film->as<Film>(), *sized_film, crop);

    made_camera =
        make(std::make_shared<const Node>(sensor), static_cast<float>(size.width) / static_cast<float>(size.height));
    camera = &made_camera->as<Camera>();
    const auto& common = std::get<CameraCommon>(made_camera->common);
    const Made& own_film = *made_camera->child(common.film.id);
    film = &own_film.as<Film>();
    filter = &own_film.child(film->filter.id)->as<Filter>();
    if (!(filter->support > 0 && filter->support <= 8)) {
        throw SceneError(sized_film->child(Kind::filter)->origin,
                         "a filter's radius must be above 0 and at most 8 pixels");
    }
    to_world = common.to_world;
    if (!(abs(to_world.first().determinant()) > 0)) throw SceneError(sensor.origin, "the camera's transform is flat");
    shutter_open = common.shutter_open + options.time;
    shutter_length = max(common.shutter_close - common.shutter_open, 0.0F);
    if (common.medium && scene.table.holds(*made_camera->child(common.medium.id))) medium = common.medium.id;

    const Made& made_sampler = *made_camera->child(common.sampler.id);
    sampler = &made_sampler.as<Sampler>();
    samples = options.samples.value_or(std::get<SamplerCommon>(made_sampler.common).sample_count);
    seed = options.seed.value_or(std::get<SamplerCommon>(made_sampler.common).seed);
    if (samples < 1) throw SceneError({}, "a render needs at least one sample for each pixel");

    const auto method =
        std::make_shared<const Node>(retyped_integrator(integrator_node(scene), options.integrator, registry));
    made_integrator = make(method);
    for (const Made* made = made_integrator.get(); made != nullptr;) {
        integrator = &made->as<Integrator>();
        add_layers(layers, integrator->layers);
        made = integrator->inner ? made->child(integrator->inner.id) : nullptr;
    }
    if (integrator->samples > 0 && !options.samples) samples = integrator->samples;
    add_layers(layers, options.layers);
    if (options.for_denoising) {
        add_layers(layers, {{std::string(albedo_guide), Output::albedo}, {std::string(normal_guide), Output::normal}});
        pixel_filter = std::make_unique<PixelFilter>(*filter);
        filter = pixel_filter.get();
    }
    if (integrator->media == Media::refused && (scene.facts.has_media || medium != ObjectId::none)) {
        throw SceneError(method->origin.file ? method->origin : whole_file(scene),
                         title_of(*method) + " cannot render the scene's media; \"volpath\" can");
    }
}

void View::make_rays(Scratch& scratch, int count, Lanes<FilmPoint> points, Lanes<float> shutter, Lanes<Ray> out) const {
    const Scratch::Scope scope(scratch);
    const auto local = scratch.lanes<CameraRay>(count);
    call_alone(scratch, *camera, &Camera::rays, count, points, local);
    for_each(count, [=, pose = to_world.first(), open = shutter_open, length = shutter_length](Lane i) {
        out.set(i, in_world(pose, local[i], open + (length > 0 ? length * shutter[i] : 0)));
    });
    for (int i = 0; to_world.moves() && i < count; ++i)
        out.set(i, in_world(to_world.at(out[i].time), local[i], out[i].time));
}

}  // namespace lucida
