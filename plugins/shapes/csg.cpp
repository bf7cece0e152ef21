#include "csg_operand.h"

#include <cmath>

namespace lucida {

struct CsgParameters {
    enum class Operation { unite, intersect, subtract };

    Operation operation = Operation::unite;
    std::span<const Ref<Shape>> shapes;

    static void describe(Description<CsgParameters>& about) {
        about.summary("Solids joined, overlapped or cut from one another, as one solid with one material.");
        about.one_of(&CsgParameters::operation, "operation", {"union", "intersection", "difference"},
                     "A difference is the first shape without all the others");
        about.nested(&CsgParameters::shapes, "shapes", "Spheres, cubes, cones, planes, other csg: any solids");
    }
};

namespace {

/// Where a ray next crosses one operand's surface.
struct Crossing {
    Intersection hit{};
    float slack = 0;  ///< Another crossing within this much of `hit.t` is at the same place.
    bool inside_before = false;
};

/// Follows rays through one operand after another. Inside and outside come from normals, not from counting, so a
/// crossing that is found twice does no harm.
class Walk {
public:
    Walk(std::span<const Operand> solids, bool is_union, const Batch<Segment, Intersection>& rays)
        : operands(solids),
          needed(is_union ? 1 : solids.size()),
          batch(rays),
          crossings(solids.size() * rays.count),
          waiting(solids.size()),
          queries(rays.count),
          points(rays.count) {}

    /// Calls `found(lane, operand, hit)` for each ray that hits.
    template <class Found>
    void run(Found found) {
        std::vector<int> live;
        for (int lane = 0; lane < batch.count; ++lane) {
            live.push_back(lane);
            for (std::size_t k = 0; k < operands.size(); ++k) {
                waiting[k].push_back({lane, batch.in[lane].t_min});
                crossing(lane, k).inside_before = operands[k].is_inverted;
            }
        }
        constexpr int most_crossings = 1024;
        for (int round = 0; round < most_crossings && !live.empty(); ++round) {
            for (std::size_t k = 0; k < operands.size(); ++k) {
                find_next(k);
                if (round == 0 && operands[k].is_endless()) probe(k);
            }
            std::erase_if(live, [&](int lane) { return !step(lane, found); });
        }
    }

private:
    struct Request {
        int lane = 0;
        float after = 0;
    };

    Crossing& crossing(int lane, std::size_t k) { return crossings[lane * operands.size() + k]; }

    /// Traces `ray_for(request)` for the operand's waiting lanes, and calls `met(lane, crossing)` for those that hit.
    template <class RayFor, class Met>
    void trace(std::size_t k, RayFor ray_for, Met met) {
        std::vector<Request>& requests = waiting[k];
        const Lanes<SurfaceQuery> lanes = queries.lanes();
        int count = 0;
        for (const Request& request : requests) lanes.set(count++, {ray_for(request)});
        if (count > 0) operands[k].intersect(count, lanes);
        int hits = 0;
        for (int i = 0; i < count; ++i) {
            if (!is_finite(lanes[i].hit.t)) continue;
            requests[hits] = requests[i];
            lanes.set(hits++, lanes[i]);
        }
        if (hits > 0) operands[k].surface(hits, lanes, points.lanes());
        for (int i = 0; i < hits; ++i) {
            const auto [ray, hit] = lanes[i];
            const SurfacePoint point = points.lanes()[i];
            const float slack = point.error / length(ray.direction) + 4 * rounding_error * abs(hit.t);
            met(requests[i].lane, Crossing{hit, slack, dot(point.normal, ray.direction) > 0});
        }
        requests.clear();
    }

    /// Looks past the ray's own end, since only the next crossing tells whether the ray is inside.
    void find_next(std::size_t k) {
        trace(
            k,
            [&](Request request) {
                const Segment ray = batch.in[request.lane];
                return Segment{ray.origin, request.after, ray.direction};
            },
            [&](int lane, const Crossing& next) { crossing(lane, k) = next; });
    }

    /// A ray may stay inside a solid without end, such as a plane's. Rays in other directions tell.
    void probe(std::size_t k) {
        constexpr Vec3 askew{0.5773F, 0.6862F, 0.4427F};
        for (const Vec3 direction : {askew, -askew}) {
            for (int lane = 0; lane < batch.count; ++lane) {
                if (crossing(lane, k).hit.t == infinity) waiting[k].push_back({lane, batch.in[lane].t_min});
            }
            trace(
                k, [&](Request request) { return Segment{batch.in[request.lane].at(request.after), 0, direction}; },
                [&](int lane, const Crossing& met) { crossing(lane, k).inside_before = met.inside_before; });
        }
    }

    /// Passes the nearest crossing, with all others at that place, so that faces which coincide leave no film. False
    /// once the ray is done.
    template <class Found>
    bool step(int lane, Found found) {
        const std::span<Crossing> all(&crossing(lane, 0), operands.size());
        const Crossing nearest = *std::ranges::min_element(all, {}, [](const Crossing& c) { return c.hit.t; });
        if (!(nearest.hit.t < batch.in[lane].t_max)) return false;
        const auto is_here = [&](const Crossing& c) { return c.hit.t <= nearest.hit.t + nearest.slack + c.slack; };
        std::size_t before = 0;
        std::size_t after = 0;
        for (const Crossing& c : all) {
            before += c.inside_before ? 1 : 0;
            after += c.inside_before != is_here(c) ? 1 : 0;
        }
        const bool was_inside = before >= needed;
        const bool is_surface = was_inside != (after >= needed);
        for (std::size_t k = 0; k < all.size(); ++k) {
            if (!is_here(all[k]) || (is_surface && all[k].inside_before != was_inside)) continue;
            if (is_surface) {
                found(lane, k, all[k].hit);
                return false;
            }
            waiting[k].push_back({lane, std::nextafter(all[k].hit.t + all[k].slack / 4, infinity)});
            all[k] = {.inside_before = !all[k].inside_before};
        }
        return true;
    }

    std::span<const Operand> operands;
    std::size_t needed;  ///< How many operands a point of the result is inside.
    const Batch<Segment, Intersection>& batch;
    std::vector<Crossing> crossings;
    std::vector<std::vector<Request>> waiting;
    LaneVector<SurfaceQuery> queries;
    LaneVector<SurfacePoint> points;
};

}  // namespace

/// A difference is the intersection of the first operand with the others turned inside out.
class Csg final : public Primitive {
public:
    explicit Csg(Setup& setup) {
        const auto given = configured<CsgParameters>(setup, texture_slots);
        is_union = given.operation == CsgParameters::Operation::unite;
        for (const Ref<Shape> shape : given.shapes) {
            const auto* const inner = dynamic_cast<const Csg*>(setup[shape].primitive);
            solid_count += inner != nullptr ? inner->solid_count : 1;
            if (solid_count > solid_limit) {
                setup.fail("shapes",
                           "csg expands to more than the limit of " + std::to_string(solid_limit) + " solids");
            }
            operands.emplace_back(setup[shape],
                                  given.operation == CsgParameters::Operation::subtract && !operands.empty(), setup);
        }
        Bounds box = is_union || operands.empty() ? Bounds{} : Bounds::everything();
        for (const Operand& operand : operands) {
            const Bounds own = operand.bounds();
            box = is_union ? Bounds{min(box.low, own.low), max(box.high, own.high)}
                           : Bounds{max(box.low, own.low), min(box.high, own.high)};
        }
        pieces = {box.empty() ? Bounds::around({}, 0) : box};
        is_solid = true;
    }

    /// A hit's part holds the operand's number and that operand's own part, where both fit.
    void intersect(const Batch<Segment, Intersection>& batch) const override {
        for_each(batch.count, [batch](Lane i) { batch.out.set(i, {}); });
        if (operands.empty()) return;
        Walk(operands, is_union, batch).run([&](int lane, std::size_t k, Intersection hit) {
            const uint32_t part = std::min(hit.part, lost_part()) * count() + static_cast<uint32_t>(k);
            if (hit.t < batch.in[lane].t_max) batch.out.set(lane, {hit.t, part});
        });
    }

    void surface(const Batch<SurfaceQuery, SurfacePoint>& batch) const override {
        LaneVector<SurfaceQuery> queries(batch.count);
        LaneVector<SurfacePoint> points(batch.count);
        std::vector<int> lanes;
        for (uint32_t k = 0; k < count(); ++k) {
            lanes.clear();
            for (int lane = 0; lane < batch.count; ++lane) {
                SurfaceQuery query = batch.in[lane];
                if (query.hit.part % count() != k) continue;
                query.hit.part /= count();
                if (query.hit.part == lost_part()) query.hit.part = find_part(operands[k], query);
                queries.lanes().set(static_cast<int>(lanes.size()), query);
                lanes.push_back(lane);
            }
            if (lanes.empty()) continue;
            operands[k].surface(static_cast<int>(lanes.size()), queries.lanes(), points.lanes());
            for (int i = 0; const int lane : lanes) batch.out.set(lane, points.lanes()[i++]);
        }
    }

private:
    uint32_t count() const { return static_cast<uint32_t>(operands.size()); }
    uint32_t lost_part() const { return ~uint32_t{0} / count() - 1; }

    static uint32_t find_part(const Operand& operand, const SurfaceQuery& query) {
        Block<SurfaceQuery> again;
        again.lanes().set(0, {{query.ray.origin, query.hit.t - 1e-5F * abs(query.hit.t), query.ray.direction}});
        operand.intersect(1, again.lanes());
        return again.lanes()[0].hit.part;
    }

    /// Each ray meets every solid, and references can double their number at each level.
    static constexpr int solid_limit = 4096;

    std::vector<Operand> operands;
    int solid_count = 1;
    bool is_union = true;
};

}  // namespace lucida

LUCIDA_PLUGIN(lucida::Csg, lucida::CsgParameters, "csg")
