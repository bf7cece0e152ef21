/// Materials: `<bsdf>`.
///
/// Directions are unit vectors that point away from the surface, in the frame whose z is the shading normal and
/// whose x follows the u tangent. `wo` is where the path came from. A material's struct has
///
///     Scattering evaluate(Vec3 wo, Vec3 wi) const;     zero for specular lobes
///     Bounce sample(Vec3 wo, Random random) const;
///
/// and may have
///
///     void prepare(Setup&);
///     Lobe lobes() const;                              all that `sample` may return; default: all but `straight`
///     Color albedo() const;                            for extra outputs and denoising; default 0.5
///     Color ambient() const;                           the share of ambient light sent on; default: the albedo
///                                                      of a material with a diffuse lobe
///     Color pass_through(Vec3 wo) const;               the share of a shadow ray that goes on
///     SpecularRays specular_rays(Vec3 wo) const;       every specular direction, for `whitted`
///     static constexpr bool physical = false;          it need not be reciprocal, nor conserve energy
///
/// A wrapper instead has `Choice choose(const Approach&) const`, which hands each hit to a nested material, and may
/// have `Ref<Material> both_sides() const`, where all it does is to turn that material to face the ray.
#pragma once

#include <lucida/math/warp.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

enum class Lobe : uint32_t {
    none = 0,
    diffuse = 1,
    glossy = 2,
    specular = 4,      ///< A single direction.
    transmission = 8,  ///< Added to a lobe that crosses the surface.
    straight = 16,     ///< Goes on unbent, with the weight of `pass_through`; lights are sampled through it.
    smooth = diffuse | glossy,
};

LUCIDA_KERNEL constexpr Lobe operator|(Lobe a, Lobe b) {
    return static_cast<Lobe>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}
LUCIDA_KERNEL constexpr bool has(Lobe set, Lobe any_of) {
    return (static_cast<uint32_t>(set) & static_cast<uint32_t>(any_of)) != 0;
}

/// Each `eta` is the refractive index on wi's side over that on wo's. Leave the 1 / eta^2 scaling of radiance out
/// of values and weights: core applies it to the paths that need it.
struct Scattering {
    Color value{};  ///< The BSDF times |wi.z|.
    float pdf = 0;  ///< The density over solid angle with which `sample` picks wi.
    float eta = 1;
};

/// An empty Bounce ends the path.
struct Bounce {
    Vec3 wi{};
    Color weight{};  ///< Value over pdf.
    float pdf = 0;   ///< For a specular lobe, the probability of choosing it.
    Lobe lobe = Lobe::none;
    float eta = 1;
};

struct SpecularRay {
    Vec3 wi{};
    Color weight{};
    float eta = 1;
};

struct SpecularRays {
    SpecularRay reflected{};
    SpecularRay transmitted{};
};

struct DirectionPair {
    Vec3 wo{};
    Vec3 wi{};
};

struct BounceQuery {
    Vec3 wo{};
    Random random{};
};

struct Appearance {
    Color albedo{};
    Color ambient{};
};

/// A hit as a wrapper sees it, in the shading frame so far.
struct Approach {
    Vec3 wo{};
    Vec3 dpdu{};
    Vec3 dpdv{};
    float random = 0;
};

class Material;

struct Choice {
    Ref<Material> material{};  ///< None lets the ray go straight on.
    float random = 0;          ///< What is left of `Approach::random`, stretched to [0, 1) again.
    Vec3 normal{0, 0, 1};      ///< The new shading normal, a unit vector.
    Flag mirrored = false;     ///< Whether the nested material sees z negated, as on the back of `twosided`.
};

class Material : public Object {
public:
    static constexpr Kind kind = Kind::material;

    /// A wrapper's `lobes()` need only say whether it may be `straight` by itself.
    Lobe lobes = Lobe::none;
    bool is_wrapper = false;
    bool is_physical = true;
    bool has_pass_through = false;
    bool has_specular_rays = false;
    Ref<Material> both_sides{};

    virtual void evaluate(const Batch<DirectionPair, Scattering>& batch) const = 0;
    virtual void sample(const Batch<BounceQuery, Bounce>& batch) const = 0;
    virtual void appearance(const Batch<Vec3, Appearance>& batch) const = 0;
    virtual void pass_through(const Batch<Vec3, Color>& batch) const = 0;
    virtual void specular_rays(const Batch<Vec3, SpecularRays>& batch) const = 0;
    virtual void choose(const Batch<Approach, Choice>& batch) const = 0;
};

template <class T>
class MaterialAdapter final : public Adapter<Material, T> {
    static constexpr bool wraps = requires(const T& m) { m.choose(Approach{}); };
    static constexpr bool passes = requires(const T& m) { m.pass_through(Vec3{}); };
    static constexpr bool lists_rays = requires(const T& m) { m.specular_rays(Vec3{}); };

public:
    explicit MaterialAdapter(Setup& setup) : Adapter<Material, T>(setup) {
        this->lobes = lobes_of(this->self);
        this->is_wrapper = wraps;
        this->has_pass_through = passes;
        this->has_specular_rays = lists_rays;
        if constexpr (requires { T::physical; }) this->is_physical = T::physical;
        if constexpr (requires { this->self.both_sides(); }) this->both_sides = this->self.both_sides();
    }

    void evaluate(const Batch<DirectionPair, Scattering>& batch) const override {
        if constexpr (!wraps)
            this->run(batch, [] LUCIDA_GPU(const T& m, const DirectionPair& d) { return m.evaluate(d.wo, d.wi); });
    }

    void sample(const Batch<BounceQuery, Bounce>& batch) const override {
        if constexpr (!wraps)
            this->run(batch, [] LUCIDA_GPU(const T& m, const BounceQuery& q) { return m.sample(q.wo, q.random); });
    }

    void appearance(const Batch<Vec3, Appearance>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& m, Vec3 /*wo*/) {
            Appearance look{.albedo = 0.5F};
            if constexpr (requires { m.albedo(); }) look.albedo = m.albedo();
            look.ambient = look.albedo * (has(lobes_of(m), Lobe::diffuse) ? 1.0F : 0.0F);
            if constexpr (requires { m.ambient(); }) look.ambient = m.ambient();
            return look;
        });
    }

    void pass_through(const Batch<Vec3, Color>& batch) const override {
        this->run(batch, [] LUCIDA_GPU([[maybe_unused]] const T& m, [[maybe_unused]] Vec3 wo) -> Color {
            if constexpr (passes) return m.pass_through(wo);
            return {};
        });
    }

    void specular_rays(const Batch<Vec3, SpecularRays>& batch) const override {
        this->run(batch, [] LUCIDA_GPU([[maybe_unused]] const T& m, [[maybe_unused]] Vec3 wo) -> SpecularRays {
            if constexpr (lists_rays) return m.specular_rays(wo);
            return {};
        });
    }

    void choose(const Batch<Approach, Choice>& batch) const override {
        if constexpr (wraps) this->run(batch, [] LUCIDA_GPU(const T& m, const Approach& at) { return m.choose(at); });
    }

private:
    LUCIDA_KERNEL static Lobe lobes_of([[maybe_unused]] const T& m) {
        if constexpr (requires { m.lobes(); }) return m.lobes();
        return wraps ? Lobe::none : Lobe::smooth | Lobe::specular | Lobe::transmission;
    }
};

}  // namespace lucida

#define LUCIDA_MATERIAL(T, type) LUCIDA_PLUGIN(::lucida::MaterialAdapter<T>, T, type)
