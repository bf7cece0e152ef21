/// Shapes: `<shape>`. A primitive works in its own space. Core adds `to_world`, `flip_normals`, the material, the
/// light and the media. A primitive's struct may have `void prepare(Setup&)`, and is one of four things.
///
/// A mesh:
///
///     Mesh mesh(Setup&) const;
///
/// A surface that finds its own hits:
///
///     Bounds bounds() const;                           `Bounds::everything()` for one without end
///     Intersection intersect(const Segment&) const;    the nearest in (t_min, t_max)
///     SurfacePoint surface(const Segment&, Intersection) const;
///
///     static constexpr bool solid = true;              optional: closed, with normals that point out, for `csg`
///     float area() const;                              optional, with `sample`: lets it hold a light
///     SurfacePoint sample(Vec2 random) const;          uniform over the area
///     AreaSample sample_toward(Vec3 from, Vec2 random) const;     optional, with `pdf_toward`: less noise
///     float pdf_toward(Vec3 from, Vec3 point) const;
///     Vec3 facing() const;                             optional: the one normal of a flat shape
///
/// Many such surfaces, each a small struct without pointers, with `bounds`, `intersect` and `surface`:
///
///     std::vector<Piece> pieces(Setup&) const;
///
/// Or a group of other shapes, which core instances:
///
///     Group group() const;
#pragma once

#include <lucida/math/warp.h>
#include <lucida/mesh.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

/// Part of a ray. The direction need not be a unit vector.
struct Segment {
    Vec3 origin{};
    float t_min = 0;
    Vec3 direction{};
    float t_max = infinity;

    LUCIDA_KERNEL Vec3 at(float t) const { return origin + direction * t; }
    LUCIDA_KERNEL bool holds(float t) const { return t > t_min && t < t_max; }
};

/// An empty one is a miss.
struct Intersection {
    float t = infinity;
    uint32_t part = 0;  ///< Anything that `surface` should know, such as which face was hit.
};

struct SurfacePoint {
    Vec3 position{};
    /// A ray that starts this far off `position`, along the normal, does not hit the surface there again.
    float error = 0;
    Vec3 normal{0, 0, 1};  ///< A unit vector.
    Vec2 uv{};
    Vec3 dpdu{};  ///< The tangents may stay zero.
    Vec3 dpdv{};
};

struct AreaSample {
    SurfacePoint point{};
    float pdf = 0;  ///< Over area.
};

struct SurfaceQuery {
    Segment ray{};
    Intersection hit{};
};

struct AreaQuery {
    Vec3 from{};
    Vec2 random{};
};

struct PointPair {
    Vec3 from{};
    Vec3 point{};
};

class Shape;

struct Group {
    std::span<const Ref<Shape>> members{};
    /// False for a group that shows only where another shape refers to it.
    bool drawn = true;
};

class Primitive : public Object {
public:
    static constexpr Kind kind = Kind::primitive;

    Mesh mesh;
    std::vector<Bounds> pieces;  ///< One for each row, or one for a surface in one piece.
    std::vector<Ref<Shape>> members;
    bool is_drawn = true;
    bool is_solid = false;
    float area = 0;  ///< Zero if it cannot be sampled.
    Vec3 facing;     ///< Zero unless it is flat.

    virtual void intersect(const Batch<Segment, Intersection>& /*batch*/) const {}
    virtual void surface(const Batch<SurfaceQuery, SurfacePoint>& /*batch*/) const {}
    virtual void sample(const Batch<AreaQuery, AreaSample>& /*batch*/) const {}
    virtual void sample_toward(const Batch<AreaQuery, AreaSample>& /*batch*/) const {}
    virtual void pdf_toward(const Batch<PointPair, float>& /*batch*/) const {}
};

/// A nested `<shape>`: its primitive, and the parameters that core adds.
class Shape : public Object {
public:
    static constexpr Kind kind = Kind::primitive;

    const Primitive* primitive = nullptr;
    Affine to_world;  ///< At the first key, if it is animated.
    bool flip_normals = false;
};

template <class T>
class SurfaceAdapter : public Adapter<Primitive, T> {
    static constexpr bool samples = requires(const T& shape) { shape.sample(Vec2{}); };
    static constexpr bool aims = requires(const T& shape) { shape.sample_toward(Vec3{}, Vec2{}); };

public:
    explicit SurfaceAdapter(Setup& setup) : Adapter<Primitive, T>(setup) {
        this->pieces = {this->self.bounds()};
        if constexpr (samples) this->area = this->self.area();
        if constexpr (requires { T::solid; }) this->is_solid = T::solid;
        if constexpr (requires { this->self.facing(); }) this->facing = this->self.facing();
    }

    explicit SurfaceAdapter(const std::vector<T>& list) : Adapter<Primitive, T>(T{}) {
        static_assert(detail::travels_in_lanes<T>, "a piece must be a small struct of numbers");
        set_rows(*this, list.data(), sizeof(T), list.size());
        for (const T& piece : list) this->pieces.push_back(piece.bounds());
    }

    void intersect(const Batch<Segment, Intersection>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& shape, const Segment& ray) { return shape.intersect(ray); });
    }

    void surface(const Batch<SurfaceQuery, SurfacePoint>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& shape, const SurfaceQuery& q) { return shape.surface(q.ray, q.hit); });
    }

    void sample(const Batch<AreaQuery, AreaSample>& batch) const override {
        if constexpr (samples) {
            this->run(batch, [] LUCIDA_GPU(const T& shape, const AreaQuery& q) {
                return AreaSample{shape.sample(q.random), 1 / shape.area()};
            });
        }
    }

    void sample_toward(const Batch<AreaQuery, AreaSample>& batch) const override {
        if constexpr (aims) {
            this->run(batch, [] LUCIDA_GPU(const T& shape, const AreaQuery& q) {
                return shape.sample_toward(q.from, q.random);
            });
        } else {
            sample(batch);
        }
    }

    void pdf_toward(const Batch<PointPair, float>& batch) const override {
        if constexpr (aims) {
            this->run(batch,
                      [] LUCIDA_GPU(const T& shape, const PointPair& q) { return shape.pdf_toward(q.from, q.point); });
        } else if constexpr (samples) {
            this->run(batch, [] LUCIDA_GPU(const T& shape, const PointPair& /*q*/) { return 1 / shape.area(); });
        }
    }
};

template <class T>
class PrimitiveAdapter final : public SurfaceAdapter<T> {
public:
    explicit PrimitiveAdapter(Setup& setup) : SurfaceAdapter<T>(setup) {}
};

template <class T>
using PieceOf = typename decltype(std::declval<const T&>().pieces(std::declval<Setup&>()))::value_type;

template <class T>
    requires requires { typename PieceOf<T>; }
class PrimitiveAdapter<T> final : public SurfaceAdapter<PieceOf<T>> {
public:
    explicit PrimitiveAdapter(Setup& setup, std::vector<TextureSlot> slots = {})
        : SurfaceAdapter<PieceOf<T>>(configured<T>(setup, slots).pieces(setup)) {}
};

template <class T>
    requires requires(const T& shape, Setup& setup) { shape.mesh(setup); }
class PrimitiveAdapter<T> final : public Primitive {
public:
    explicit PrimitiveAdapter(Setup& setup) {
        mesh = configured<T>(setup, texture_slots).mesh(setup);
        finish(mesh);
    }
};

template <class T>
    requires requires(const T& shape) { shape.group(); }
class PrimitiveAdapter<T> final : public Primitive {
public:
    explicit PrimitiveAdapter(Setup& setup) {
        const T self = configured<T>(setup, texture_slots);
        const Group content = self.group();
        members.assign(content.members.begin(), content.members.end());
        is_drawn = content.drawn;
    }
};

}  // namespace lucida

#define LUCIDA_PRIMITIVE(T, type) LUCIDA_PLUGIN(::lucida::PrimitiveAdapter<T>, T, type)
