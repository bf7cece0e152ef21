/// Volumes: `<volume>`, colours that fill space. A volume's struct has
///
///     Color evaluate(Vec3 position) const;             in the world
///     VolumeExtent extent() const;
///
/// and may have `void prepare(Setup&)`.
#pragma once

#include <lucida/texture.h>

namespace lucida {

/// The image of the unit cube, or all of space.
struct Cuboid {
    Affine from_world{};  ///< Into the unit cube.
    Flag bounded = false;

    static Cuboid placed(const Setup& setup, const Matrix& to_world) {
        if (!to_world.inverse().finite()) setup.fail("to_world", "the volume's box is flat");
        return {to_world.inverse().affine(), true};
    }

    /// The distances at which a ray enters (x) and leaves (y), within [0, end].
    LUCIDA_KERNEL Vec2 clip(Vec3 origin, Vec3 direction, float end) const {
        const Vec3 from = from_world.point(origin);
        const Vec3 along = from_world.vector(direction);
        const auto slab = [](Vec2 span, float start, float speed) LUCIDA_LAMBDA {
            const float low = -start / speed;
            const float high = (1 - start) / speed;
            return Vec2{max(min(low, high), span.x), min(max(low, high), span.y)};
        };
        const Vec2 inside = slab(slab(slab({0, end}, from.x, along.x), from.y, along.y), from.z, along.z);
        return {bounded ? inside.x : 0, bounded ? inside.y : end};
    }
};

struct VolumeExtent {
    Color maximum{};
    Color average{};
    Cuboid box{};  ///< Where a medium with this density ends.
    bool uniform = false;
};

/// A texture that looks only at the position, so that core evaluates it like any other.
class Volume : public Texture {
public:
    static constexpr Kind kind = Kind::volume;

    VolumeExtent extent;
};

/// Makes a `textured` parameter take a `<volume>` in place of a `<texture>`.
inline Parameter& from_volume(Parameter& parameter) { return parameter.nested = Kind::volume, parameter; }

template <class T>
class VolumeAdapter final : public Adapter<Volume, T> {
public:
    explicit VolumeAdapter(Setup& setup) : Adapter<Volume, T>(setup) {
        this->extent = this->self.extent();
        this->average = this->extent.average;
    }

    void evaluate(const Batch<TexturePoint, Rgba>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& volume, const TexturePoint& at) {
            return Rgba{volume.evaluate(at.position)};
        });
    }
};

}  // namespace lucida

#define LUCIDA_VOLUME(T, type) LUCIDA_PLUGIN(::lucida::VolumeAdapter<T>, T, type)
