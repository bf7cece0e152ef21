#include "formula_parameter.h"

#include <algorithm>

namespace lucida {

struct ImplicitParameters {
    std::string_view formula = "x^4 + y^4 + z^4 - 0.5";
    Vec3 low = splat(-1);
    Vec3 high = splat(1);
    Flag closed = true;
    int resolution = 1024;

    static void describe(Description<ImplicitParameters>& about) {
        using Self = ImplicitParameters;
        about.summary("The surface on which a formula is zero, within a box. It is negative inside.");
        about.value(&Self::formula, "formula", "A formula of x, y and z, or an equation");
        about.position(&Self::low, "min", "The box's lowest corner");
        about.position(&Self::high, "max", "The box's highest corner");
        about.value(&Self::closed, "closed", "Whether the box's walls close the solid where they cut it");
        about.value(&Self::resolution, "resolution", "Parts thinner than the box's diagonal over this may be missed")
            .range(16, 65536);
    }
};

namespace {

void set_lane(Evaluator<Numbers>& evaluator, int lane, Vec3 point) {
    for (int axis = 0; axis < 3; ++axis) evaluator.variable(axis)[lane] = point[axis];
}

void set_lane(Evaluator<Ranges>& evaluator, int lane, Vec3 a, Vec3 b) {
    for (int axis = 0; axis < 3; ++axis) {
        evaluator.variable(axis).low[lane] = min(a[axis], b[axis]);
        evaluator.variable(axis).high[lane] = max(a[axis], b[axis]);
    }
}

/// Walks a block of rays through the box. A stretch over which the formula's range excludes zero is skipped whole, and
/// any other is halved, down to the finest step, where signs decide (after Knoll et al. 2009, "Fast Ray Tracing of
/// Arbitrary Implicit Surfaces with Interval and Affine Arithmetic").
class RootSearch {
public:
    enum Part : uint32_t { level_set, wall };

    RootSearch(const Program& program, const ImplicitParameters& parameters)
        : shape(parameters), numbers(program), ranges(program) {}

    void intersect(Lanes<Segment> in, Lanes<Intersection> out, int count) {
        for (int i = 0; i < block_size; ++i) begin(i, in[i], i < count);
        const Numbers first = values_at(at);
        for (int i = 0; i < block_size; ++i) {
            side[i] = first[i] < 0 ? -1 : 1;
            if (enters_by_wall(i, in[i].t_min)) end[i] = at[i];
        }
        while (advance()) {
        }
        refine();
        for (int i = 0; i < block_size; ++i) out.set(i, result(i, in[i]));
    }

private:
    /// Distances count from where the ray enters the box, so a far camera costs no precision.
    void begin(int i, const Segment& ray, bool is_used) {
        entry[i] = -infinity;
        exit[i] = infinity;
        for (int axis = 0; axis < 3; ++axis) {
            const float a = (shape.low[axis] - ray.origin[axis]) / ray.direction[axis];
            const float b = (shape.high[axis] - ray.origin[axis]) / ray.direction[axis];
            entry[i] = max(min(a, b), entry[i]);
            exit[i] = min(max(a, b), exit[i]);
        }
        start[i] = max(entry[i], ray.t_min);
        const float stretch = min(exit[i], ray.t_max) - start[i];
        finest[i] = length(shape.high - shape.low) / (length(ray.direction) * static_cast<float>(shape.resolution));
        const bool crosses = is_used && stretch > 0 && stretch < 2 * finest[i] * static_cast<float>(shape.resolution);
        at[i] = 0;
        end[i] = crosses ? stretch : -1;
        step[i] = end[i] / 4;
        beyond[i] = infinity;
        for (int axis = 0; axis < 3; ++axis) {
            origin[axis][i] = ray.at(start[i])[axis];
            direction[axis][i] = ray.direction[axis];
        }
    }

    bool enters_by_wall(int i, float t_min) const {
        return shape.closed && side[i] < 0 && end[i] >= 0 && entry[i] > t_min;
    }

    const Numbers& values_at(const Numbers& t) {
        for (int axis = 0; axis < 3; ++axis) {
            Numbers& coordinate = numbers.variable(axis);
#pragma omp simd
            for (int i = 0; i < block_size; ++i) coordinate[i] = origin[axis][i] + direction[axis][i] * t[i];
        }
        return numbers.run();
    }

    /// One step for every ray; false once each has reached its end or holds a root between `at` and `beyond`.
    bool advance() {
        Numbers next;
#pragma omp simd
        for (int i = 0; i < block_size; ++i) next[i] = min(at[i] + max(step[i], finest[i]), end[i]);
        const Numbers& values = values_at(next);
        for (int axis = 0; axis < 3; ++axis) {
            Ranges& coordinate = ranges.variable(axis);
            const Numbers& far = numbers.variable(axis);
#pragma omp simd
            for (int i = 0; i < block_size; ++i) {
                const float near = origin[axis][i] + direction[axis][i] * at[i];
                coordinate.low[i] = min(near, far[i]);
                coordinate.high[i] = max(near, far[i]);
            }
        }
        const Ranges& range = ranges.run();
        int walking = 0;
#pragma omp simd reduction(+ : walking)
        for (int i = 0; i < block_size; ++i) {
            const bool live = at[i] < end[i];
            const bool clear = min(range.low[i] * side[i], range.high[i] * side[i]) > 0;
            const bool settled = live & (clear | (step[i] <= finest[i]));
            const bool crossed = settled & (values[i] * side[i] < 0);
            beyond[i] = crossed ? next[i] : beyond[i];
            end[i] = crossed ? at[i] : end[i];
            at[i] = settled & !crossed ? next[i] : at[i];
            step[i] = max(step[i] * (clear ? 1.5F : 0.5F), finest[i]);
            walking += at[i] < end[i] ? 1 : 0;
        }
        return walking > 0;
    }

    void refine() {
        if (std::ranges::none_of(beyond, [](float t) { return t < infinity; })) return;
        for (int span = shape.resolution; span < (1 << 24); span *= 2) {
            Numbers middle;
#pragma omp simd
            for (int i = 0; i < block_size; ++i) middle[i] = (at[i] + beyond[i]) / 2;
            const Numbers& values = values_at(middle);
#pragma omp simd
            for (int i = 0; i < block_size; ++i) {
                const bool crossed = values[i] * side[i] < 0;
                beyond[i] = crossed ? middle[i] : beyond[i];
                at[i] = crossed ? at[i] : middle[i];
            }
        }
    }

    Intersection result(int i, const Segment& ray) const {
        Intersection hit{start[i] + beyond[i], level_set};
        if (beyond[i] == infinity && shape.closed && side[i] < 0 && end[i] >= 0) {
            hit = {enters_by_wall(i, ray.t_min) ? entry[i] : exit[i], wall};
        }
        return ray.holds(hit.t) ? hit : Intersection{};
    }

    const ImplicitParameters& shape;
    Evaluator<Numbers> numbers;
    Evaluator<Ranges> ranges;
    std::array<Numbers, 3> origin{}, direction{};
    Numbers entry{}, exit{}, start{};  ///< In the ray's own t.
    Numbers at{}, beyond{}, end{}, step{},
        finest{};    ///< From `start`; `end` is negative for a ray that misses the box.
    Numbers side{};  ///< The formula's sign at `start`.
};

}  // namespace

class Implicit final : public Primitive {
public:
    explicit Implicit(Setup& setup)
        : shape(configured<ImplicitParameters>(setup, texture_slots)),
          program(compile_parameter(setup, "formula", shape.formula, {"x", "y", "z"}, true)),
          size(length(shape.high - shape.low)),
          rounding(8 * rounding_error * (size + max_component(max(abs(shape.low), abs(shape.high))))) {
        if (max_component(shape.low - shape.high) >= 0) setup.fail("max", "max must be above min on every axis");
        pieces = {{shape.low, shape.high}};
        is_solid = shape.closed;
    }

    void intersect(const Batch<Segment, Intersection>& batch) const override {
        RootSearch search(program, shape);
        for (int first = 0; first < batch.count; first += block_size) {
            search.intersect(batch.in.from(first), batch.out.from(first), batch.count - first);
        }
    }

    void surface(const Batch<SurfaceQuery, SurfacePoint>& batch) const override {
        Evaluator<Numbers> numbers(program);
        Evaluator<Ranges> ranges(program);
        for (int first = 0; first < batch.count; first += block_size) {
            std::array<Vec3, block_size> points;
            for (int i = 0; i < block_size; ++i) {
                const SurfaceQuery query = batch.in[first + i];
                points[i] = query.ray.at(query.hit.t);
                set_lane(ranges, i, points[i] - splat(rounding), points[i] + splat(rounding));
            }
            const std::array<Vec3, block_size> slopes = gradients(numbers, points);
            const Ranges& doubt = ranges.run();
            for (int i = 0; i < block_size; ++i) {
                const SurfaceQuery query = batch.in[first + i];
                batch.out.set(first + i, query.hit.part == RootSearch::wall
                                             ? on_wall(points[i])
                                             : on_level_set(points[i], slopes[i], max(-doubt.low[i], doubt.high[i]),
                                                            query.ray.direction));
            }
        }
    }

private:
    std::array<Vec3, block_size> gradients(Evaluator<Numbers>& numbers,
                                           const std::array<Vec3, block_size>& points) const {
        const float reach = max(size / 8192, 64 * rounding);
        std::array<Vec3, block_size> slopes{};
        for (const Vec3 axis : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}) {
            for (int i = 0; i < block_size; ++i) set_lane(numbers, i, points[i] + axis * reach);
            const Numbers& values = numbers.run();
            for (int i = 0; i < block_size; ++i) slopes[i] += axis * (values[i] / (2 * reach));
        }
        return slopes;
    }

    /// `doubt` is how far from zero rounding may have left the formula.
    SurfacePoint on_level_set(Vec3 position, Vec3 slope, float doubt, Vec3 ray_direction) const {
        const float steepness = max_component(abs(slope));
        const bool is_smooth = steepness > 1e-30F && is_finite(slope);
        return mapped(position, normalize(is_smooth ? slope / steepness : -ray_direction),
                      min(2 * doubt / steepness + rounding, size / 1024));
    }

    SurfacePoint on_wall(Vec3 rough) const {
        SurfacePoint nearest{.error = infinity};
        for (const Vec3 axis : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
            for (const auto& [corner, normal] : {std::pair{shape.low, -axis}, {shape.high, axis}}) {
                const float gap = dot(corner - rough, normal);
                if (abs(gap) < nearest.error) nearest = {rough + normal * gap, abs(gap), normal};
            }
        }
        return mapped(nearest.position, nearest.normal, rounding);
    }

    /// uv is that of a sphere about the box's middle.
    SurfacePoint mapped(Vec3 position, Vec3 normal, float error) const {
        const Vec3 p = position - (shape.low + shape.high) / 2;
        return {.position = position,
                .error = error,
                .normal = normal,
                .uv = {azimuth_share(p.x, p.y), atan2(sqrt(square(p.x) + square(p.y)), p.z) * inv_pi}};
    }

    ImplicitParameters shape;
    Program program;
    float size;
    float rounding;  ///< How far rounding may move a point in the box.
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::Implicit, lucida::ImplicitParameters, "implicit")
