#include <lucida/render/direct_light.h>
#include <lucida/render/light_paths.h>

#include "steps/steps.h"

namespace lucida {

void filter_light(Wave& wave, int count, Lanes<Ray> rays, Lanes<int> homes, Lanes<Color> shares, Clear clear) {
    // A shadow ray that has crossed this many surfaces counts as blocked.
    constexpr int most_crossings = 1024;
    const Unwatched unwatched(wave);
    const auto hits = wave.lanes<Hit>(count);
    const auto surfaces = wave.lanes<Surface>(count);
    const auto random = wave.lanes<float>(count);
    const auto passed = wave.lanes<Color>(count);
    const auto goes_on = wave.lanes<Flag>(count);
    for (int crossing = 0; count > 0 && crossing < most_crossings; ++crossing) {
        const Wave::Scope scope(wave);
        wave.trace(count, rays, hits);
        wave.surfaces(count, rays, hits, surfaces);
        for_each(count, [=] LUCIDA_GPU(Lane i) {
            const Vec3 p = surfaces[i].position + rays[i].direction;
            random.set(i, unit_float(hash(bits_of(p.x), hash(bits_of(p.y), bits_of(p.z)))));
        });
        wave.shade(count, rays[&Ray::direction], surfaces, random).pass_through(clear, passed);
        for_each_exactly(count, [=] LUCIDA_GPU(Lane i) {
            const bool crosses = hits[i].found();
            if (crosses) shares.set(homes[i], shares[homes[i]] * passed[i]);
            goes_on.set(i, crosses && !is_black(passed[i]));
            rays.set(i, onward(surfaces[i], rays[i]));
        });
        count = Wave::compact(count, goes_on, {rays, homes});
    }
    for_each_exactly(count, [=] LUCIDA_GPU(Lane i) { shares.set(homes[i], 0); });
}

}  // namespace lucida
