/// Lights: `<emitter>`, in world space. A light's struct has
///
///     LightExtent extent() const;
///     Color radiance(const LightSample&) const;        called with textures evaluated at the sample's uv
///
/// and, unless it lies on a shape's surface, where core picks the points,
///
///     LightSample sample(Vec3 from, Vec2 random) const;
///     LightSample locate(Vec3 direction) const;        an environment only: what `sample` would say there
///
/// It may have `void prepare(Setup&)`. Core derives the rays that leave a light from these.
#pragma once

#include <lucida/math/warp.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

enum class Reach {
    surface,      ///< From the shape that holds it.
    point,        ///< From one point.
    directional,  ///< From one direction, infinitely far.
    environment,  ///< From many directions, infinitely far.
};

/// Where a light is and roughly how strong, for choosing among lights.
struct LightExtent {
    Reach reach = Reach::point;
    /// As luminance: the mean radiance of a surface or environment, the greatest intensity of a point, the
    /// irradiance of a directional light. Zero only if the light is black.
    float strength = 0;
    Vec3 position{};
    /// A point sends nothing outside this cone.
    Vec3 axis{0, 0, 1};
    float cos_spread = -1;
    /// False for a point that does not fall off with the square of distance. No path starts at one.
    bool physical = true;
};

struct LightSample {
    Vec3 direction{};  ///< Unit, from the lit point toward the light.
    float distance = infinity;
    float pdf = 1;  ///< Over solid angle; 1 for a point or directional light.
    Vec2 uv{};
    float cosine = 1;  ///< On a surface: between its normal and the way to the lit point.
};

struct LightQuery {
    Vec3 from{};
    Vec2 random{};
};

class Light : public Object {
public:
    static constexpr Kind kind = Kind::light;

    LightExtent extent;

    virtual void sample(const Batch<LightQuery, LightSample>& batch) const = 0;
    virtual void locate(const Batch<Vec3, LightSample>& batch) const = 0;
    /// For a point or directional light, the irradiance on a surface that faces it.
    virtual void radiance(const Batch<LightSample, Color>& batch) const = 0;
};

template <class T>
class LightAdapter final : public Adapter<Light, T> {
public:
    explicit LightAdapter(Setup& setup) : Adapter<Light, T>(setup) { this->extent = this->self.extent(); }

    void sample(const Batch<LightQuery, LightSample>& batch) const override {
        if constexpr (requires { this->self.sample(Vec3{}, Vec2{}); }) {
            this->run(batch,
                      [] LUCIDA_GPU(const T& light, const LightQuery& q) { return light.sample(q.from, q.random); });
        }
    }

    void locate(const Batch<Vec3, LightSample>& batch) const override {
        if constexpr (requires { this->self.locate(Vec3{}); }) {
            this->run(batch, [] LUCIDA_GPU(const T& light, Vec3 direction) { return light.locate(direction); });
        }
    }

    void radiance(const Batch<LightSample, Color>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& light, const LightSample& at) -> Color { return light.radiance(at); });
    }
};

/// The sample of a light at `position`.
LUCIDA_KERNEL LightSample toward_point(Vec3 from, Vec3 position) {
    const float distance = length(position - from);
    return {.direction = (position - from) / distance, .distance = distance};
}

}  // namespace lucida

#define LUCIDA_LIGHT(T, type) LUCIDA_PLUGIN(::lucida::LightAdapter<T>, T, type)
