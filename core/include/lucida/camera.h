/// Cameras: `<sensor>`. A camera works in its own space, looking along +z with +y up and +x to the image's left;
/// core applies `to_world` at the ray's time. Film positions run from (0, 0) at the top left to (1, 1). Its struct has
///
///     CameraRay ray(Vec2 film, Vec2 lens) const;       `lens` is random
///
/// and may have
///
///     void prepare(Setup&);                            `Setup::aspect` gives the film's shape
///     CameraConnection connect(Vec3 point, Vec2 lens) const;     lets light paths reach the film
#pragma once

#include <lucida/math/warp.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

/// A zero direction leaves the sample empty, as outside a fisheye's circle.
struct CameraRay {
    Vec3 origin{};
    Vec3 direction{};  ///< Of any length; `near` and `far` count in multiples of it.
    float near = 0;
    float far = infinity;
};

struct CameraConnection {
    Vec2 film{};  ///< May lie outside the unit square.
    Vec3 lens_point{};
    /// The density over solid angle with which `ray` aims at the point from `lens_point`, for a film position
    /// uniform over the unit square. Zero if the point is behind the camera or clipped.
    float pdf = 0;
    float near = 0;  ///< The share of the way from the lens to the point in which nothing is seen.
};

struct FilmPoint {
    Vec2 film{};
    Vec2 lens{};
};

struct ConnectionQuery {
    Vec3 point{};
    Vec2 lens{};
};

class Camera : public Object {
public:
    static constexpr Kind kind = Kind::camera;

    bool connects = false;

    virtual void rays(const Batch<FilmPoint, CameraRay>& batch) const = 0;
    virtual void connect(const Batch<ConnectionQuery, CameraConnection>& batch) const = 0;
};

template <class T>
class CameraAdapter final : public Adapter<Camera, T> {
    static constexpr bool can_connect = requires(const T& camera) { camera.connect(Vec3{}, Vec2{}); };

public:
    explicit CameraAdapter(Setup& setup) : Adapter<Camera, T>(setup) { this->connects = can_connect; }

    void rays(const Batch<FilmPoint, CameraRay>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& camera, const FilmPoint& at) { return camera.ray(at.film, at.lens); });
    }

    void connect(const Batch<ConnectionQuery, CameraConnection>& batch) const override {
        if constexpr (can_connect) {
            this->run(batch, [] LUCIDA_GPU(const T& camera, const ConnectionQuery& q) {
                return camera.connect(q.point, q.lens);
            });
        }
    }
};

}  // namespace lucida

#define LUCIDA_CAMERA(T, type) LUCIDA_PLUGIN(::lucida::CameraAdapter<T>, T, type)
