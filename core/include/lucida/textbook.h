/// Integrators as a textbook writes them: one ray at a time, and so some twenty times slower than one on a Wave.
/// The struct has
///
///     Color radiance(const Ray&, Context&) const;      may call itself
///
/// and may have `void prepare(Setup&)`. Directions are unit vectors in world space that point away from the surface.
#pragma once

#include <lucida/integrator.h>

namespace lucida {

/// What a ray found.
struct Interaction {
    bool found = false;
    Ray ray{};
    float distance = infinity;
    Surface surface{};
    /// What the surface or, for a miss, the environment sends back along the ray.
    Color emitted{};
    /// Picks among the materials of a blend or a mask, the same one in every query about this hit.
    float material_choice = 0;

    /// A ray that leaves the surface without hitting it again.
    Ray ray_toward(Vec3 direction) const { return surface.ray(direction, ray.time); }
};

/// The scene, and the random numbers of one sample. Materials and lights are black for a miss.
class Context {
public:
    Context(Wave& services, SampleId id, const Ray& first_ray, Hit first_hit)
        : wave(services), sample_id(id), camera_ray(first_ray), camera_hit(first_hit) {}

    /// The sample's next four numbers.
    Random random();
    Interaction trace(const Ray& ray);
    /// The share of light that gets along a ray, up to its `t_max`.
    Color transmittance(const Ray& ray);

    Scattering evaluate(const Interaction& hit, Vec3 wi);
    Bounce sample(const Interaction& hit);
    SpecularRays specular_rays(const Interaction& hit);
    Appearance appearance(const Interaction& hit);

    /// Picks a light, and a point on it.
    Illumination sample_light(const Interaction& hit);
    /// The light's weight, less what its shadow ray meets.
    Color arriving(const Interaction& hit, const Illumination& light);

    const SceneFacts& facts() const { return wave.facts(); }

private:
    Shading shade(const Interaction& hit);

    Wave& wave;
    SampleId sample_id;
    Ray camera_ray;
    Hit camera_hit;
};

/// Adds `radiance` of each of the wave's camera rays to its sample.
void render_ray_by_ray(Wave& wave, const std::function<Color(const Ray&, Context&)>& radiance);

template <class T>
class TextbookAdapter final : public Adapter<Integrator, T> {
public:
    using Adapter<Integrator, T>::Adapter;

    void render(Wave& wave) const override {
        render_ray_by_ray(wave, [this](const Ray& ray, Context& context) { return this->self.radiance(ray, context); });
    }
};

}  // namespace lucida

#define LUCIDA_TEXTBOOK_INTEGRATOR(T, type) LUCIDA_PLUGIN(::lucida::TextbookAdapter<T>, T, type)
