#include <lucida/primitive.h>

#include "chi_square.h"

namespace lucida::checks {
namespace {

struct Crossing {
    Segment ray{};
    Intersection hit{};
    SurfacePoint point{};

    float cosine() const { return dot(normalize(ray.direction), point.normal); }
};

/// An estimate of how much of something lies in each octant about a point.
class Octants {
public:
    Octants(Vec3 center, int attempts) : middle(center), draws(attempts) {}

    void add(Vec3 p, double amount) {
        const int octant = (p.x > middle.x ? 1 : 0) + (p.y > middle.y ? 2 : 0) + (p.z > middle.z ? 4 : 0);
        sums[octant] += amount / draws;
        variances[octant] += amount * amount / draws / draws;
        total += amount / draws;
    }

    bool matches(const Octants& other) const {
        double statistic = 0;
        for (int i = 0; i < 8; ++i) {
            const double gap = sums[i] - other.sums[i];
            // A ray may cross one octant twice, so its counts vary more than independent ones would.
            statistic += gap * gap / (2 * (variances[i] + other.variances[i]) + 1e-6 * total * total + 1e-30);
        }
        return statistic < chi_square_limit(8);
    }

    double total = 0;

private:
    Vec3 middle;
    double draws;
    std::array<double, 8> sums{};
    std::array<double, 8> variances{};
};

/// One surface that finds its own hits.
class SurfaceChecks {
public:
    SurfaceChecks(const Primitive& subject, int piece)
        : shape(subject),
          bounds(subject.pieces[piece]),
          center(bounds.finite() ? bounds.center() : Vec3{}),
          radius(bounds.finite() ? max(length(bounds.size()) / 2, 1e-6F) : 2),
          intersect(subject, &Primitive::intersect, piece),
          surface(subject, &Primitive::surface, piece) {}

    void run(Trial& trial) {
        // Near and far, in the box and well beside it, with directions of many lengths.
        const auto rays = several(trial.extreme ? 2000 : 12'000, [&](int i) {
            const Vec3 target = center + dice.direction() * (radius * dice.next() * (i % 4 == 0 ? 4.0F : 1.0F));
            const Vec3 way = i % 16 == 1 ? along_axis(i / 16) : dice.direction();
            const float distance = radius * (i % 3 == 0 ? 0 : i % 3 == 1 ? 6.0F : 30.0F);
            return Segment{.origin = target - way * distance, .direction = way * exp(4 * dice.next() - 2)};
        });
        std::vector<Crossing> found;
        trial.check("finite results", [&] {
            found = crossings(rays);
            for (const Crossing& at : found) require_finite(at);
            intersect.time(trial, "intersect", rays);
            surface.time(trial, "surface", queries(found));
        });
        trial.check("hits inside bounds", [&] { inside_bounds(found, trial.extreme); });
        if (trial.extreme) return;

        trial.check("unit normals", [&] { normals(found); });
        trial.check("nearest hit", [&] { nearest(found); });
        trial.check("no self-intersection", [&] { leaves_cleanly(found); });
        if (shape.is_solid && bounds.finite()) trial.check("solid", [&] { solid(found); });
        if (shape.area > 0) trial.check("sample against pdf", [&] { area_sampling(), sampling_toward(); });
    }

private:
    static Vec3 along_axis(int i) {
        return Vec3{i % 3 == 0 ? 1.0F : 0, i % 3 == 1 ? 1.0F : 0, i % 3 == 2 ? 1.0F : 0} * (i % 2 == 0 ? 1.0F : -1.0F);
    }

    static std::vector<SurfaceQuery> queries(const std::vector<Crossing>& found) {
        return several(static_cast<int>(found.size()), [&](int i) { return SurfaceQuery{found[i].ray, found[i].hit}; });
    }

    std::vector<Crossing> crossings(const std::vector<Segment>& rays) const {
        const std::vector<Intersection> hits = intersect(rays);
        std::vector<Crossing> found;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            if (hits[i].t != infinity) found.push_back({rays[i], hits[i]});
        }
        const std::vector<SurfacePoint> points = surface(queries(found));
        for (std::size_t i = 0; i < found.size(); ++i) found[i].point = points[i];
        return found;
    }

    /// How far rounding may move a hit, generously.
    float slack(const Crossing& at) const {
        return 1e-3F * radius + 1e-4F * (length(at.ray.origin) + length(at.point.position)) + 2 * at.point.error;
    }

    static std::string ray_text(const Segment& ray) {
        return fmt::format("the ray from {} along {}", text(ray.origin), text(ray.direction));
    }

    static void require_finite(const Crossing& at) {
        if (!at.ray.holds(at.hit.t)) {
            throw Fault("intersect gives t = {} for {}, which is outside (t_min, t_max)", at.hit.t, ray_text(at.ray));
        }
        const SurfacePoint& p = at.point;
        if (!is_finite(p.position + p.normal + p.dpdu + p.dpdv + Vec3{p.uv.x, p.uv.y, 0}) || !is_amount(p.error)) {
            throw Fault("surface gives an infinite or NaN result for {}", ray_text(at.ray));
        }
    }

    void inside_bounds(const std::vector<Crossing>& found, bool may_vanish) const {
        if (found.empty() && !may_vanish) throw Fault("no ray through or near bounds() hits anything");
        for (const Crossing& at : found) {
            const Vec3 p = at.point.position;
            if (max_component(max(bounds.low - p, p - bounds.high)) >
                1e-4F * (radius + length(p)) + 2 * at.point.error) {
                throw Fault("the bounds are too small: a ray hits {}, outside the box from {} to {}", text(p),
                            text(bounds.low), text(bounds.high));
            }
        }
    }

    static void normals(const std::vector<Crossing>& found) {
        for (const Crossing& at : found) {
            if (!is_unit(at.point.normal)) {
                throw Fault("the normal at {} has length {:.4g}", text(at.point.position), length(at.point.normal));
            }
        }
    }

    /// Rays that graze a surface or meet an edge can go either way, so one in a thousand may.
    static bool too_many(std::size_t odd, std::size_t of) { return odd > 1 + of / 1000; }

    void nearest(const std::vector<Crossing>& found) const {
        std::vector<Segment> before;
        std::vector<Segment> after;
        for (const Crossing& at : found) {
            if (abs(at.cosine()) < 0.1F) continue;
            if (length(at.ray.at(at.hit.t) - at.point.position) > slack(at)) {
                throw Fault("surface gives the position {}, but {} hits at {}", text(at.point.position),
                            ray_text(at.ray), text(at.ray.at(at.hit.t)));
            }
            const float step = slack(at) / length(at.ray.direction);
            before.emplace_back(at.ray).t_max = at.hit.t - step;
            after.emplace_back(at.ray).t_min = at.hit.t + step;
        }
        for (const Crossing& at : crossings(after)) require_finite(at);
        const std::vector<Crossing> nearer = crossings(before);
        for (const Crossing& at : nearer) require_finite(at);
        if (too_many(nearer.size(), before.size())) {
            throw Fault("{} finds a nearer hit once its t_max is lowered", ray_text(nearer.front().ray));
        }
    }

    void leaves_cleanly(const std::vector<Crossing>& found) {
        const auto rays = several(static_cast<int>(found.size()), [&](int i) {
            const SurfacePoint& from = found[i].point;
            const Vec3 side = from.normal * (i % 2 == 0 ? 1.0F : -1.0F);
            const Vec3 way = Frame::about(side).to_world(uniform_cap(dice.pair(), 0.95F));
            return Segment{from.position + side * from.error, 0, way, 1e-4F * radius + 8 * from.error};
        });
        const std::vector<Crossing> again = crossings(rays);
        // Close to a crease, a ray rightly meets the other face.
        if (again.size() > 2 + rays.size() / 200) {
            throw Fault(
                "{} of {} rays that leave the surface hit it again at once, which would show as dark speckles; "
                "SurfacePoint::error is too small, or the normal is not square to the surface",
                again.size(), rays.size());
        }
    }

    void solid(const std::vector<Crossing>& found) const {
        std::size_t from_behind = 0;
        for (const Crossing& at : found) {
            from_behind += length(at.ray.origin - center) > radius && at.cosine() > 0.1F ? 1 : 0;
        }
        if (too_many(from_behind, found.size())) {
            throw Fault("it is declared solid, but {} of {} rays from outside meet the back of its surface",
                        from_behind, found.size());
        }
    }

    /// Off the planes of symmetry, in which a flat shape may lie.
    Octants octants(int draws) const { return {center + Vec3{0.113F, -0.071F, 0.049F} * radius, draws}; }

    /// Random lines cross each part of a surface in proportion to its area (the formula of Cauchy and Crofton).
    void area_sampling() {
        constexpr int draws = 60'000;
        Octants crossed = octants(draws);
        auto lines = several(draws, [&](int) {
            const Frame frame = Frame::about(dice.direction());
            const Vec2 across = uniform_disk(dice.pair());
            return Segment{.origin = center + frame.to_world({across.x, across.y, -2}) * radius, .direction = frame.z};
        });
        for (int layer = 0; layer < 64 && !lines.empty(); ++layer) {
            for (Crossing& at : crossings(std::exchange(lines, {}))) {
                crossed.add(at.point.position, 2 * pi * square(radius));
                lines.emplace_back(at.ray).t_min = at.hit.t + 1e-4F * radius;
            }
        }

        Octants sampled = octants(draws);
        const auto asked = several(draws, [&](int) { return AreaQuery{.random = dice.pair()}; });
        for (const AreaSample& drawn : Method(shape, &Primitive::sample)(asked)) {
            if (!is_finite(drawn.point.position) || !is_unit(drawn.point.normal)) {
                throw Fault("sample gives the point {} with the normal {}", text(drawn.point.position),
                            text(drawn.point.normal));
            }
            sampled.add(drawn.point.position, 1 / drawn.pdf);
        }
        if (sampled.matches(crossed)) return;
        if (agree(static_cast<float>(sampled.total), static_cast<float>(crossed.total), 0.03F)) {
            throw Fault("sample does not spread its points evenly over the surface");
        }
        throw Fault("area() is {:.4g}, but rays find an area of {:.3g}", sampled.total, crossed.total);
    }

    /// Compares the solid angle of what can be seen, by samples and by rays.
    void sampling_toward() {
        constexpr int draws = 30'000;
        const Vec3 axis = normalize({-0.5F, -0.4F, -0.77F});
        const Vec3 from = center - axis * (2 * radius);
        const float cap = 1 - sqrt(0.75F);
        Octants seen = octants(draws);
        for (const Crossing& at : crossings(several(draws, [&](int) {
                 return Segment{.origin = from,
                                .direction = Frame::about(axis).to_world(uniform_cap(dice.pair(), cap))};
             }))) {
            seen.add(at.point.position, 2 * pi * cap);
        }

        const auto drawn =
            Method(shape, &Primitive::sample_toward)(several(draws, [&](int) { return AreaQuery{from, dice.pair()}; }));
        const auto pdfs = Method(shape, &Primitive::pdf_toward)(
            several(draws, [&](int i) { return PointPair{from, drawn[i].point.position}; }));
        const auto rays =
            several(draws, [&](int i) { return Segment{from, 0, drawn[i].point.position - from, 0.999F}; });
        const std::vector<Intersection> blockers = intersect(rays);
        Octants sampled = octants(draws);
        std::size_t differing = 0;
        for (int i = 0; i < draws; ++i) {
            differing += agree(drawn[i].pdf, pdfs[i], 0.02F) ? 0 : 1;
            if (drawn[i].pdf <= 0 || blockers[i].t != infinity) continue;
            const Vec3 way = rays[i].direction;
            sampled.add(drawn[i].point.position,
                        abs(dot(normalize(way), drawn[i].point.normal)) / length_squared(way) / drawn[i].pdf);
        }
        if (too_many(differing, draws)) throw Fault("sample_toward and pdf_toward give different densities");
        if (!sampled.matches(seen)) {
            throw Fault("the points that sample_toward picks from {} do not follow its pdf", text(from));
        }
    }

    const Primitive& shape;
    Bounds bounds;
    Vec3 center;
    float radius;
    Method<Primitive, Segment, Intersection> intersect;
    Method<Primitive, SurfaceQuery, SurfacePoint> surface;
    Dice dice;
};

}  // namespace

void examine(Trial& trial, const Primitive& primitive) {
    const int count = static_cast<int>(primitive.pieces.size());
    for (int piece = 0; piece < count; piece += 1 + count / 4) SurfaceChecks(primitive, piece).run(trial);
    if (count > 0 || !primitive.members.empty() || trial.extreme) return;

    // The adapter has refused bad indices and positions already.
    trial.check("mesh", [&] {
        if (primitive.mesh.triangles.empty()) throw Fault("it has no triangle with an area");
        for (const Vertex& vertex : primitive.mesh.vertices) {
            if (!is_finite(vertex.uv.x + vertex.uv.y)) throw Fault("uv is not finite at {}", text(vertex.position));
        }
    });
}

}  // namespace lucida::checks
