/// Path tracing with next-event estimation and multiple importance sampling, behind `path` and `direct`.
#pragma once

#include "walk.h"

namespace lucida {

/// On a GPU, moving all lanes costs as much as shading a fifth of them.
#ifdef LUCIDA_CUDA
inline constexpr float may_idle = 0.2F;
#else
inline constexpr float may_idle = 0;
#endif

inline void trace_paths(Wave& wave, const PathLimits& limits) {
    Walk<Flag> walk(wave, limits);
    while (walk.refill()) {
        const Wave::Scope scope(wave);
        walk.find_surfaces();
        walk.gather_emission();
        if (!walk.keep_hits(may_idle)) continue;

        const Junction junction = walk.shade();
        walk.steer(junction);
        walk.add_direct_light(junction);
        const auto bounces = wave.lanes<Bounce>(walk.count);
        junction.shading.sample(junction.for_bounce, bounces);
        walk.go_on(junction, bounces);
    }
}

}  // namespace lucida
