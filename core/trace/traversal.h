/// The steps of `trace`. Each improves on the hits so far: `Hit::t` starts at the ray's end, and a ray whose t is
/// not positive is finished.
#pragma once

#include "trace/world.h"

namespace lucida {

/// For scattered rays, many in flight at once: the main tree, and then the instances.
void walk_main_tree(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits);
void walk_instances(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits);

/// For coherent rays, through the main tree.
void trace_packets(const World& world, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits);

void trace_tiny_tree(const Tree& tree, Scratch& scratch, Query query, int count, Lanes<Ray> rays, Lanes<Hit> hits);

/// Tests every ray against one piece, in an instance unless that is null.
void intersect_piece(const Tree& tree, const Instance* instance, Hit piece, Scratch& scratch, Query query, int count,
                     Lanes<Ray> rays, Lanes<Hit> hits);

/// Boxes are padded for the rounding of their own coordinates; this factor covers that of the ray's.
inline constexpr float box_slack = 1 + 16 * rounding_error;

/// A ray along an axis is taken to stray from it by this much.
inline constexpr float least_slope = 1e-20F;

LUCIDA_KERNEL float safe_inverse(float x) { return 1 / copysign(max(abs(x), least_slope), x); }

/// The hit that a search starts from. A ray that cannot be traced is finished at once.
LUCIDA_KERNEL Hit first_guess(const Ray& ray, bool wanted) {
    const float size = length_squared(ray.direction) + (ray.origin.x + ray.origin.y + ray.origin.z) * 0;
    const bool usable = wanted && ray.t_max > 0 && size > 0.25F && size < 4;
    return {.t = usable ? min(ray.t_max, 1e37F) : 0};
}

/// So that a piece may also find a hit exactly as far as the best so far, and ids decide.
LUCIDA_KERNEL float just_beyond(float t) { return t * (1 + 4 * rounding_error); }

LUCIDA_KERNEL bool precedes(const Hit& a, const Hit& b) {
    const bool apart = a.instance != b.instance;
    const uint32_t rival = b.found() ? (apart ? b.instance : b.primitive) : 0;
    const uint32_t wins_ties = (apart ? a.instance : a.primitive) < rival ? 1 : 0;
    // Floats that are not negative sort as their bits do, and one comparison vectorises.
    return bits_of(a.t) < bits_of(b.t) + wins_ties;
}

}  // namespace lucida
