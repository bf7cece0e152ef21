/// A scene that is ready to render, and the builder that keeps what an edit did not touch.
#pragma once

#include <lucida/plugin/registry.h>
#include <lucida/scene/node.h>

#include <functional>

namespace lucida {

struct SceneData;

struct SceneStatistics {
    std::size_t triangles = 0;  ///< As stored: an instanced mesh counts once.
    std::size_t other_primitives = 0;
    std::size_t instances = 0;
    std::size_t emitters = 0;
    std::size_t objects_made = 0;  ///< By this build; the rest came from earlier ones.
    std::size_t trees_built = 0;
};

/// Immutable, and so safe to render from while the next one is built.
class Scene {
public:
    explicit Scene(std::unique_ptr<SceneData> contents);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    const ResolvedScene& source() const;
    /// The source's, and those of the plugins.
    const std::vector<std::string>& warnings() const;
    /// Every file that a plugin read, sorted.
    const std::vector<std::filesystem::path>& assets() const;
    const SceneStatistics& statistics() const;

    /// Of all shapes that have an end.
    Bounds bounds() const;
    /// Of `source().objects[index]`: a shape's box, a point light's position, else empty.
    Bounds bounds(std::size_t index) const;
    /// Whether edited shapes stand outside the main tree, so that `Rebuild::whole` would trace faster.
    bool has_loose_shapes() const;

    const SceneData& data() const { return *contents; }

private:
    std::unique_ptr<SceneData> contents;
};

enum class Rebuild {
    whole,  ///< The scene that a fresh builder would give, to the bit.
    edited  ///< Quick: changed shapes are masked out of the last whole tree, and traced as instances.
};

/// Remembers the objects, meshes, images and trees of the scenes that are still alive. A changed file or a reloaded
/// plugin counts as an edit. `build` may run on several threads at once, so a whole rebuild can go on in the
/// background.
class SceneBuilder {
public:
    /// The registry must outlive the builder and its scenes.
    explicit SceneBuilder(Registry& registry);
    SceneBuilder(const SceneBuilder&) = delete;
    SceneBuilder& operator=(const SceneBuilder&) = delete;
    ~SceneBuilder();

    /// Throws SceneError.
    std::shared_ptr<const Scene> build(ResolvedScene source, Rebuild rebuild = Rebuild::whole);

private:
    struct State;
    std::unique_ptr<State> state;
};

/// Runs `work` with core's parallel steps, loading and rendering alike, on `threads` threads; zero means all cores.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace lucida
