#include "light_walk.h"
#include "photon_gatherer.h"

#include <algorithm>

namespace lucida {

/// Progressive photon mapping whose passes know nothing of each other: the radius shrinks by a fixed schedule, and
/// the images are averaged (Knaus and Zwicker 2011, "Progressive Photon Mapping: A Probabilistic Approach").
struct ProgressivePhotons : PathLimits {
    int photon_count = 250'000;
    float initial_radius = 0;
    float alpha = 0.7F;
    int max_passes = -1;
    int granularity = 0;

    static void describe(Description<ProgressivePhotons>& about) {
        using Self = ProgressivePhotons;
        about.summary("Progressive photon mapping: for caustics that are seen in a mirror or through glass or water.");
        declare(about);
        about.value(&Self::photon_count, "photon_count", "Paths from lights in each pass").range(1, 5e7F);
        about.value(&Self::initial_radius, "initial_radius", "Of the first pass's blur, in scene units; 0 chooses")
            .at_least(0);
        about.value(&Self::alpha, "alpha", "Lower shrinks the radius sooner: sharper, but noisier").range(0, 1);
        about.value(&Self::max_passes, "max_passes", "If above 0, stands for the sampler's sample_count").at_least(-1);
        about.value(&Self::granularity, "granularity", "Has no effect");
    }

    static int samples_per_pass() { return 1; }
    int samples() const { return max_passes; }

    std::unique_ptr<PassData> begin_pass(Pass& pass) const {
        // Photons must lie on surfaces where camera rays find them, so a pass has one time for both.
        const float shutter = unit_float(0x80000000U + 0x9e3779b9U * static_cast<uint32_t>(pass.index));
        std::vector<std::vector<Photon>> photons((photon_count + batch - 1) / batch);
        float radius = initial_radius;
        pass.parallel(static_cast<int>(photons.size()), [&](Wave& wave, int job) {
            photons[job] = shoot(wave, pass.index, job * batch, shutter);
            if (job == 0 && initial_radius == 0) radius = suited_radius(wave, photons[0], shutter);
        });
        double shrink = 1;
        for (int k = 1; k <= pass.index; ++k) shrink *= (k + static_cast<double>(alpha)) / (k + 1);
        auto map = std::make_unique<PhotonMap>(photons, radius * sqrt(static_cast<float>(shrink)));
        map->shutter = shutter;
        return map;
    }

    void render(Wave& wave) const {
        PhotonGatherer(wave, *this, static_cast<const PhotonMap&>(*wave.pass_data())).run();
    }

private:
    static constexpr int batch = Wave::good_size;

    std::vector<Photon> shoot(Wave& wave, int pass, int first, float shutter) const {
        LightWalk walk(wave, *this);
        const int count = min(batch, photon_count - first);
        const auto times = wave.lanes<float>(count);
        for_each(count, [=, samples = walk.samples, stream = walk.lights.stream(pass),
                         time = walk.lights.time_at(shutter)](Lane i) {
            samples.set(i, {.pixel = stream, .index = static_cast<uint32_t>(first + i.index())});
            times.set(i, time);
        });
        std::vector<Photon> photons;
        for (walk.start(count, times); walk.count > 0;) {
            const Wave::Scope scope(wave);
            if (!walk.arrive()) break;
            const Junction junction = walk.shade();
            const auto back = walk.to_light();
            for (int i = 0; i < walk.count; ++i) {
                const Path path = walk.paths[i];
                const ShadingPoint point = junction.shading.points[i];
                // A wrapper may choose otherwise for the camera.
                const bool wanted = has(point.lobes, Lobe::diffuse) || point.material != walk.surfaces[i].material;
                const Color power = walk.extras[i].power * path.throughput / static_cast<float>(photon_count);
                if (path.depth > 0 && wanted && mean(power) > 0 && is_finite(power)) {
                    photons.push_back(
                        {walk.surfaces[i].leaving(back[i]), path.depth, back[i], power, !(path.pdf < infinity)});
                }
            }
            const auto bounces = wave.lanes<Bounce>(walk.count);
            walk.bounce(junction, back, bounces);
            walk.go_on(junction, bounces);
        }
        return photons;
    }

    /// A small share of the view's width where it meets the photons, or else of the scene's.
    static float suited_radius(Wave& wave, std::span<const Photon> photons, float shutter) {
        constexpr float share = 0.007F;
        const LightPaths lights(wave);
        const int count = static_cast<int>(photons.size());
        const auto points = wave.lanes<Receiver>(count);
        const auto lens = wave.lanes<Vec2>(count);
        const auto links = wave.lanes<CameraLink>(count);
        for (int i = 0; i < count; ++i) {
            points.set(i, {.position = photons[i].position, .time = lights.time_at(shutter)});
            lens.set(i, {0.5F, 0.5F});
        }
        lights.link(count, points, lens, links);
        std::vector<float> widths;
        for (int i = 0; i < count; ++i) {
            if (links[i].importance > 0) widths.push_back(1 / sqrt(links[i].importance));
        }
        if (widths.empty()) return share * (lights.field.arena.empty() ? 1 : length(lights.field.arena.size()) / 2);
        const auto median = widths.begin() + std::ssize(widths) / 2;
        std::ranges::nth_element(widths, median);
        return share * *median;
    }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::ProgressivePhotons, "sppm")
