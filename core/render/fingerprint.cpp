#include "film/digest.h"
#include "render/render_state.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace lucida {
namespace {

/// Digests what objects mean, so comments, layout and the files' places do not count, nor does the sample count.
class NodeDigests {
public:
    uint64_t of(const Node& node) {
        std::string bytes = node.type + '\0' + node.id + '\0';
        add(bytes, node.kind);
        add(bytes, node.hidden);
        for (const Property& property : node.properties) {
            if (node.kind == Kind::sampler && property.name == "sample_count") continue;
            add(bytes, property.name);
            add(bytes, property.value.index());
            std::visit([&](const auto& value) { add(bytes, value); }, property.value);
        }
        return digest_of(bytes);
    }

private:
    /// T must have no padding.
    template <class T>
    static void add(std::string& bytes, const T& value) {
        static_assert(std::is_trivially_copyable_v<T>);
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    static void add(std::string& bytes, const std::string& text) { bytes.append(text).append(1, '\0'); }
    static void add(std::string& bytes, const Animation& keys) {
        for (const Keyframe& key : keys) add(bytes, key);
    }
    void add(std::string& bytes, const NodePtr& child) {
        const auto found = known.find(child.get());
        add(bytes, found != known.end() ? found->second : known[child.get()] = of(*child));
    }

    std::unordered_map<const Node*, uint64_t> known;
};

std::string digest_text(uint64_t digest) { return fmt::format("#{:016x}", digest); }

}  // namespace

Fingerprint fingerprint_of(const Scene& scene) {
    namespace fs = std::filesystem;
    const std::vector<NodePtr>& nodes = scene.source().objects;
    tbb::enumerable_thread_specific<NodeDigests> digesters;
    std::vector<uint64_t> objects(nodes.size());
    tbb::parallel_for(std::size_t{0}, nodes.size(),
                      [&](std::size_t i) { objects[i] = digesters.local().of(*nodes[i]); });
    const std::string_view bytes(reinterpret_cast<const char*>(objects.data()), objects.size() * sizeof(uint64_t));
    Fingerprint fingerprint{{"the scene", digest_text(digest_of(bytes))}};

    const std::vector<fs::path>& assets = scene.assets();
    std::vector<uint64_t> digests(assets.size());
    tbb::parallel_for(std::size_t{0}, assets.size(), [&](std::size_t i) {
        // Those of an imported model are gone by now, but are named after their content.
        std::error_code missing;
        digests[i] = digest_of_file(assets[i], 0, fs::file_size(assets[i], missing)).value_or(0);
    });
    const fs::path folder = fs::absolute(scene.source().file).parent_path().lexically_normal();
    for (std::size_t i = 0; i < assets.size(); ++i) {
        const fs::path name = fs::absolute(assets[i]).lexically_normal().lexically_proximate(folder);
        fingerprint["the file " + name.string()] = digest_text(digests[i]);
    }
    return fingerprint;
}

Fingerprint Render::fingerprint() const {
    const View& view = state->view;
    std::string layers;
    for (const Layer& layer : view.layers) {
        layers += fmt::format("{}{}:{}", layers.empty() ? "" : ",", layer.name, type_of(layer.output));
    }
    const Node& integrator = *view.made_integrator->node;
    const NodePtr inner = integrator.child(Kind::integrator);
    const auto& all = state->scene->source().objects;
    const auto camera_place = std::count_if(all.begin(), std::ranges::find(all, view.camera_node),
                                            [](const NodePtr& node) { return node->kind == Kind::camera; });
    return {{"the camera", std::to_string(camera_place)},
            {"the size", fmt::format("{}x{}", view.size.width, view.size.height)},
            {"the window", fmt::format("{},{},{},{}", view.crop.x, view.crop.y, view.crop.width, view.crop.height)},
            {"the seed", std::to_string(view.seed)},
            {"the integrator", (inner ? *inner : integrator).type},
            {"the sampler", view.made_camera->node->child(Kind::sampler)->type},
            {"the time", fmt::format("{}", state->options.time)},
            {"the noise level", fmt::format("{}", state->options.noise)},
            {"denoising", state->options.for_denoising ? "on" : "off"},
            {"the list of extra outputs", layers.empty() ? "empty" : layers}};
}

}  // namespace lucida
