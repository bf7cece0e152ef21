/// Core's services to an integrator. Each takes `count` lanes; the arrays hold at least `padded(count)`.
#pragma once

#include <lucida/light.h>
#include <lucida/medium.h>
#include <lucida/render/path_types.h>

namespace lucida {

class PassData;
class LUCIDA_PER_DEVICE Wave;
struct LUCIDA_PER_DEVICE WaveState;

/// Which way a path runs. Core applies the refraction and shading-normal corrections that each needs.
enum class Transport { from_camera, from_light };

/// A hint: whether neighbouring lanes hold nearly the same ray.
enum class Coherence { scattered, coherent };

/// What shadow rays go through.
enum class Clear {
    straight,      ///< Only `Lobe::straight` surfaces, as physics has it.
    transmissive,  ///< Every material with a `pass_through`, as in classic ray tracing.
};

/// What a contribution is, for the ray inspector.
enum class Term { emission, direct, ambient, diffuse, specular };

/// Whether a pdf speaks of `sample_lights`, or of `sample_emitter` called for every emitter.
enum class LightChoice { one, every };

namespace detail {

struct BoundGroup {
    const Object* object = nullptr;
    int count = 0;
    const int* lanes = nullptr;  ///< Null if the group runs over all lanes where they stand.
    LaneParameters parameters{};
};

/// Runs `call` for each group, with its inputs gathered before and its outputs scattered after.
void dispatch(WaveState& state, std::span<const BoundGroup> groups, Columns in, Columns out, const void* context,
              void (*call)(const void* context, const BoundGroup& group, Columns in, Columns out));

}  // namespace detail

/// Lanes grouped by the plugin object that each names, with textures evaluated. It lives in the wave's scratch memory.
template <class Interface>
class Bound {
public:
    Bound() = default;
    Bound(WaveState& wave, std::span<const detail::BoundGroup> list) : state(&wave), groups(list) {}

    /// Runs a batch method for all lanes. The outputs of lanes that name no object may be overwritten with anything.
    template <class In, class Out>
    void call(void (Interface::*method)(const Batch<In, Out>&) const, Lanes<In> in, Lanes<Out> out) const {
        using Method = decltype(method);
        detail::dispatch(
            *state, groups, in, out, &method,
            [](const void* context, const detail::BoundGroup& group, Columns from, Columns to) {
                const auto& object = static_cast<const Interface&>(*group.object);
                (object.**static_cast<const Method*>(context))({group.count, {from}, {to}, group.parameters});
            });
    }

private:
    WaveState* state = nullptr;
    std::span<const detail::BoundGroup> groups;
};

struct ShadingPoint {
    Frame frame{};
    Vec3 wo{};  ///< In the frame.
    /// After the wrappers. None where the ray goes straight on, or missed.
    ObjectId material = ObjectId::none;
    Lobe lobes = Lobe::none;
    Flag lists_specular_rays = false;
    Flag tilted = false;  ///< Whether a wrapper has changed the normal.

    /// For a Receiver: the normal on the side from which light counts, or zero for both.
    LUCIDA_KERNEL Vec3 lit_side() const { return frame.z * (has(lobes, Lobe::transmission) ? 0.0F : sign(wo.z)); }
};

/// The materials of a batch of hits, ready to be asked. Directions are in world space.
class LUCIDA_PER_DEVICE Shading {
public:
    int count = 0;
    Lanes<Surface> surfaces{};
    Lanes<ShadingPoint> points{};
    /// For calls in the shading frame, without core's corrections.
    Bound<Material> materials{};

    void evaluate(Lanes<Vec3> wi, Lanes<Scattering> out, Transport transport = Transport::from_camera) const;
    void sample(Lanes<Random> random, Lanes<Bounce> out, Transport transport = Transport::from_camera) const;
    void specular_rays(Lanes<SpecularRays> out) const;
    void appearance(Lanes<Appearance> out) const;
    void pass_through(Clear clear, Lanes<Color> out) const;

private:
    friend class Wave;
    WaveState* state = nullptr;
};

/// What a scene holds, so that an integrator can skip steps.
struct SceneFacts {
    Bounds bounds{};   ///< Of all that has an end.
    int emitters = 0;  ///< Lights, counting each triangle of one.
    bool has_surface_lights = false;
    bool has_environment = false;
    bool has_media = false;
    /// Whether a material has specular lobes, but no `specular_rays`.
    bool has_unlisted_specular_rays = false;
    Lobe lobes = Lobe::none;  ///< Of all materials together.
};

class Wave {
public:
#ifdef LUCIDA_CUDA
    static int good_size;
#else
    /// A count of lanes whose arrays stay in the cache or, on a GPU, that keeps it busy.
    static constexpr int good_size = 1024;
#endif

    explicit Wave(WaveState& wave_state) : state(wave_state) {}

    /// Gives back the scratch memory taken during its life.
    class Scope {
    public:
        explicit Scope(Wave& wave);
        explicit Scope(WaveState& wave);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        WaveState& state;
        std::size_t mark;
    };

    /// Scratch memory, not cleared.
    template <LaneValue T>
    Lanes<T> lanes(int count) {
        return {columns(count, words_in<T>)};
    }
    Columns columns(int count, int width);

    const SceneFacts& facts() const;
    /// What the integrator's `begin_pass` returned.
    const PassData* pass_data() const;
    ObjectId camera_medium() const;

    /// Makes and traces up to `room` more camera rays, a multiple of `block_size`. Returns how many; zero at the end.
    int start(int room, Lanes<SampleId> samples, Lanes<Ray> rays, Lanes<Hit> hits);
    /// The next four numbers of each sample; advances its dimension.
    void random(int count, Lanes<SampleId> samples, Lanes<Random> out);

    void trace(int count, Lanes<Ray> rays, Lanes<Hit> hits, Coherence coherence = Coherence::scattered);
    /// Multiplies `light` by the share that gets along each ray. Lanes whose light is black are not traced.
    void shadow(int count, Lanes<Ray> rays, Lanes<Color> light, Clear clear = Clear::straight,
                Coherence coherence = Coherence::scattered);
    void surfaces(int count, Lanes<Ray> rays, Lanes<Hit> hits, Lanes<Surface> out);
    /// Resolves wrappers, which use `random`, and evaluates textures. `arrival` is the direction of each hit's ray.
    Shading shade(int count, Lanes<Vec3> arrival, Lanes<Surface> surfaces, Lanes<float> random);

    /// Picks one light for each receiver, by its likely contribution, and a point on it.
    void sample_lights(int count, Lanes<Receiver> receivers, Lanes<Random> random, Lanes<Illumination> out);
    /// The same for one given emitter, numbered from zero to `facts().emitters`.
    void sample_emitter(int emitter, int count, Lanes<Receiver> receivers, Lanes<Random> random,
                        Lanes<Illumination> out);
    /// The light that each ray finds on its surface or, for a miss, in the environment. `from` is where the path
    /// last scattered.
    void emitted(int count, Lanes<Ray> rays, Lanes<Surface> surfaces, Lanes<Receiver> from, Lanes<Emission> out,
                 LightChoice choice = LightChoice::one);

    /// Groups lanes by any plugin objects. `at` is where textures are evaluated, if they have any.
    template <class Interface>
    Bound<Interface> bind(int count, Lanes<ObjectId> objects, Lanes<Surface> at = {}) {
#ifdef LUCIDA_CUDA
        return {state, bind_kind(Interface::kind, count, objects, at)};
#else
        return {state, bind_objects(count, objects, at)};
#endif
    }
    const Object& object(ObjectId id) const;
    /// Clear for no medium. Returns whether any of them may vary.
    bool medium_extents(int count, Lanes<ObjectId> media, Lanes<MediumExtent> out);

    /// Moves the lanes with `keep` to the front of each array, in order. Returns how many there are.
    static int compact(int count, Lanes<Flag> keep, std::initializer_list<Columns> arrays);

    /// Adds light to samples. The inspector credits each lane's to the same lane of the latest `surfaces`.
    void add(int count, Lanes<SampleId> samples, Lanes<Color> light, Term term);
    /// Marks samples as showing nothing: their alpha is zero.
    void uncover(int count, Lanes<SampleId> samples, Lanes<Flag> empty);
    /// Adds the light of paths from lights at film positions in the unit square, for one path for each sample.
    void splat(int count, Lanes<Vec2> film, Lanes<Color> light);
    /// Whether the ray inspector is watching, so that terms are worth telling apart.
    bool inspected() const;

    /// For services that are declared in headers of their own.
    WaveState& internals() { return state; }

private:
    std::span<const detail::BoundGroup> bind_objects(int count, Lanes<ObjectId> objects, Lanes<Surface> at);
    std::span<const detail::BoundGroup> bind_kind(Kind kind, int count, Lanes<ObjectId> objects, Lanes<Surface> at);

    WaveState& state;
};

}  // namespace lucida
