/// Core's services for paths that start at lights. They work with any light, material and camera, none of which
/// needs to know.
///
/// The densities here serve only to weigh strategies against each other, for which it is enough that all use the
/// same ones. They are those of ideal sources, whose rays all carry the same power.
#pragma once

#include <lucida/render/wave.h>

namespace lucida {

/// The first ray of a path from a light.
struct Departure {
    Ray ray{.t_max = 0, .direction = {0, 0, 1}};
    Color power{};         ///< If it were the only path.
    Flag distant = false;  ///< If so, it counts only where it first scatters within the arena.
    uint32_t emitter = 0;
    float brightness = 0;  ///< The luminance of a point's intensity, a directional light's irradiance, or radiance.
    Surface origin{};
};

/// How likely a camera path is to find a light path's first leg, over how likely the light path is.
struct FirstLeg {
    float by_sampling = 0;  ///< By `Wave::sample_lights`, for a surface that faces the light.
    float by_hitting = 0;   ///< By a ray, for each unit of its density over projected solid angle.
};

/// How a point is seen from the camera.
struct CameraLink {
    Vec2 film{};
    Vec3 target{};  ///< Where a shadow ray ends.
    /// The share of the film that a unit of area facing the camera covers. Zero if the film is missed.
    float importance = 0;
    float density = 0;  ///< The same from the middle of the lens, and beside the film too.
};

/// What all paths from lights have in common.
struct LightField {
    Bounds arena{};   ///< Distant lights aim at this box, which holds all shapes that have an end.
    float power = 0;  ///< Zero if no path can start.

    LUCIDA_KERNEL bool covers(Vec3 point) const {
        return max_component(max(arena.low - point, point - arena.high)) < 0;
    }

    /// Of the paths that bring `light` to `point`, over projected solid angle and area.
    LUCIDA_KERNEL float density(Color light, bool distant, Vec3 point) const {
        return power > 0 && (!distant || covers(point)) ? max(luminance(light), 0.0F) / power : 0;
    }
};

class LightPaths {
public:
    explicit LightPaths(Wave& services);

    LightField field;
    /// False if some light is left to camera paths: a light that is not physical, or a distant one on a shape
    /// without end.
    bool carry_all_light = true;
    bool reach_camera = false;

    /// A `SampleId::pixel` for paths that belong to no pixel, which follows the render's seed.
    uint32_t stream(uint32_t number) const;
    /// The time at a share of that for which the shutter is open.
    float time_at(float shutter) const;

    /// Picks a light by its power, and a ray from it.
    void depart(int count, Lanes<SampleId> samples, Lanes<float> times, Lanes<Departure> out) const;
    /// For each receiver on the ray of `departures[which]`. Lanes whose `which` is negative are left alone.
    void first_legs(int count, Lanes<Departure> departures, Lanes<int> which, Lanes<Receiver> receivers,
                    Lanes<FirstLeg> out) const;
    /// The inverse of `FirstLeg::by_sampling` for a sample of the lights; zero if no light path takes that way.
    void compare(int count, Lanes<Receiver> receivers, Lanes<Illumination> sampled, Lanes<float> out) const;
    /// `lens` is random.
    void link(int count, Lanes<Receiver> points, Lanes<Vec2> lens, Lanes<CameraLink> out) const;

private:
    Wave& wave;
};

/// What surfaces do to light that comes along a light path.
struct Relay {
    Shading shading;  ///< As the viewer sees them.
    /// The value is the adjoint BSDF times the cosine toward the viewer. The pdf is that of going toward the light.
    Lanes<Scattering> scattering;
};

/// Asks each material just what a camera path would, and so is right with shading normals, refraction and materials
/// that are not reciprocal. `random` is that of `Wave::shade`.
Relay relay(Wave& wave, int count, Lanes<Surface> surfaces, Lanes<float> random, Lanes<Vec3> to_light,
            Lanes<Vec3> to_viewer);

/// The density over solid angle with which a path that came from `wi` would go on toward the viewer.
Lanes<float> reverse_pdfs(Wave& wave, const Shading& shading, Lanes<Vec3> wi);

/// Hides the rays traced during its life from the ray inspector.
class LUCIDA_PER_DEVICE Unwatched {
public:
    explicit Unwatched(Wave& wave);
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;
    ~Unwatched();

private:
    WaveState& state;
    class Recorder* recorder;
};

}  // namespace lucida
