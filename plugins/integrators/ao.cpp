#include <lucida/integrator.h>

namespace lucida {

/// Ambient occlusion: the cosine-weighted share of directions in which nothing is near.
struct AmbientOcclusion {
    float ray_length = -1;
    int shading_samples = 1;

    static void describe(Description<AmbientOcclusion>& about) {
        about.summary("Shades by how open each point's surroundings are, without lights.");
        about.value(&AmbientOcclusion::ray_length, "ray_length",
                    "How far away things still darken a point; if negative, a quarter of the scene's diagonal");
        about.value(&AmbientOcclusion::shading_samples, "shading_samples", "Rays for each camera ray").range(1, 1024);
    }

    static Media media() { return Media::ignored; }

    void render(Wave& wave) const {
        const auto samples = wave.lanes<SampleId>(Wave::good_size);
        const auto rays = wave.lanes<Ray>(Wave::good_size);
        const auto hits = wave.lanes<Hit>(Wave::good_size);
        const auto surfaces = wave.lanes<Surface>(Wave::good_size);
        const auto random = wave.lanes<Random>(Wave::good_size);
        const auto probes = wave.lanes<Ray>(Wave::good_size);
        const auto light = wave.lanes<Color>(Wave::good_size);
        const auto empty = wave.lanes<Flag>(Wave::good_size);
        const float reach = reach_in(wave.facts().bounds);
        const float share = 1 / static_cast<float>(shading_samples);

        while (const int count = wave.start(Wave::good_size, samples, rays, hits)) {
            wave.surfaces(count, rays, hits, surfaces);
            for (int round = 0; round < shading_samples; ++round) {
                wave.random(count, samples, random);
                for_each(count, [=] LUCIDA_GPU(Lane i) {
                    const Surface surface = surfaces[i];
                    const Vec3 side = face_forward(surface.normal, -rays[i].direction);
                    const Frame frame = Frame::about(face_forward(surface.shading_normal, side));
                    const Vec3 direction = frame.to_world(cosine_hemisphere(random[i].direction));
                    // A smooth normal may lead below the facet, which would then hide its own sky.
                    const Vec3 above = direction - side * (2 * min(dot(direction, side), 0.0F));
                    probes.set(i, {surface.leaving(side), reach, above, rays[i].time});
                    light.set(i, hits[i].found() ? share : 0.0F);
                    empty.set(i, !hits[i].found());
                });
                wave.shadow(count, probes, light);
                wave.add(count, samples, light, Term::ambient);
            }
            wave.uncover(count, samples, empty);
        }
    }

    float reach_in(const Bounds& scene) const {
        if (ray_length >= 0) return ray_length;
        return scene.empty() ? infinity : length(scene.size()) / 4;
    }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::AmbientOcclusion, "ao")
