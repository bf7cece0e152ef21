#include <lucida/integrator.h>
#include <lucida/render/direct_light.h>

namespace lucida {

struct WhittedSettings {
    Color ambient = 0;
    Color background = 0;
    Flag shadows = true;
    int max_bounces = 6;
    float threshold = 0.002F;
};

/// Traces one generation of rays after another (Whitted 1980). Lights with a size and rough surfaces are sampled at
/// random (Cook, Porter and Carpenter 1984).
struct WhittedTracer {
    WhittedTracer(Wave& services, const WhittedSettings& given) : wave(services), settings(given) {}

    void run() {
        const Generation primary = allocate(size);
        while (const int count = wave.start(size, primary.samples, primary.rays, primary.hits)) {
            for_each(count, [=] LUCIDA_GPU(Lane i) { primary.branches.set(i, {}); });
            shade(count, primary, 0);
        }
    }

    /// With more than this, one is chosen at random for each hit.
    static constexpr int most_lights_visited = 32;

    struct Branch {
        Color weight = 1;
        /// Where it started, and its density: infinite if no light sample competes.
        Receiver from{};
        float pdf = infinity;
        /// A diffuse bounce only looks for the light sources themselves.
        Flag seeks_lights = false;
    };

    struct Generation {
        Lanes<SampleId> samples;
        Lanes<Ray> rays;
        Lanes<Hit> hits;
        Lanes<Branch> branches;

        Generation from(int first) const {
            return {samples.from(first), rays.from(first), hits.from(first), branches.from(first)};
        }
    };

    Generation allocate(int count) {
        return {wave.lanes<SampleId>(count), wave.lanes<Ray>(count), wave.lanes<Hit>(count), wave.lanes<Branch>(count)};
    }

    void shade(int count, const Generation& now, int bounces) {
        const Wave::Scope scope(wave);
        const Generation next = allocate(3 * padded(count));
        const int children = light_and_branch(count, now, next, bounces);
        wave.trace(children, next.rays, next.hits,
                   bounces == 0 && !samples_bounces ? Coherence::coherent : Coherence::scattered);
        for (int first = 0; first < children; first += size)
            shade(min(children - first, size), next.from(first), bounces + 1);
    }

    int light_and_branch(int count, const Generation& now, const Generation& next, int bounces) {
        const Wave::Scope scope(wave);
        const auto surfaces = wave.lanes<Surface>(count);
        wave.surfaces(count, now.rays, now.hits, surfaces);
        count = add_emission(count, now, surfaces, bounces);
        if (count == 0) return 0;

        const auto random = wave.lanes<Random>(count);
        wave.random(count, now.samples, random);
        const Shading shading = wave.shade(count, now.rays[&Ray::direction], surfaces, random[&Random::extra]);
        const auto receivers = receivers_of(wave, shading, now.rays[&Ray::time]);
        const auto weights = wave.lanes<Color>(count);
        for_each(count, [=] LUCIDA_GPU(Lane i) {
            weights.set(i, now.branches[i].weight * (now.branches[i].seeks_lights ? 0.0F : 1.0F));
        });
        if (!is_black(settings.ambient)) add_ambient(shading, now, weights);
        add_lights(shading, now, receivers, weights, bounces);
        return branch(shading, now, receivers, random, next, bounces);
    }

    /// Adds what glows and what lies beyond the scene, and drops the rays that hit nothing.
    int add_emission(int count, const Generation& now, Lanes<Surface> surfaces, int bounces) {
        const auto found = wave.lanes<Emission>(count);
        const auto light = wave.lanes<Color>(count);
        const auto empty = wave.lanes<Flag>(count);
        const auto goes_on = wave.lanes<Flag>(count);
        wave.emitted(count, now.rays, surfaces, now.branches[&Branch::from], found, choice);
        const Flag may_pass = has(wave.facts().lobes, Lobe::straight);
        for_each(count, [=, background = settings.background] LUCIDA_GPU(Lane i) {
            const Branch branch = now.branches[i];
            const bool missed = !now.hits[i].found();
            const Color beyond = missed && !branch.seeks_lights && now.rays[i].t_max > 0 ? background : Color(0);
            light.set(i, branch.weight * (found[i].radiance * power_heuristic(branch.pdf, found[i].pdf) + beyond));
            empty.set(i, missed);
            goes_on.set(i, !missed && (!branch.seeks_lights || may_pass));
        });
        wave.add(count, now.samples, light, Term::emission);
        if (bounces == 0 && !wave.facts().has_environment && is_black(settings.background))
            wave.uncover(count, now.samples, empty);
        return Wave::compact(count, goes_on, {now.samples, now.rays, now.branches, surfaces});
    }

    void add_ambient(const Shading& shading, const Generation& now, Lanes<Color> weights) {
        const auto looks = wave.lanes<Appearance>(shading.count);
        const auto light = wave.lanes<Color>(shading.count);
        shading.appearance(looks);
        for_each(shading.count, [=, ambient = settings.ambient] LUCIDA_GPU(Lane i) {
            light.set(i, weights[i] * ambient * looks[i].ambient);
        });
        wave.add(shading.count, now.samples, light, Term::ambient);
    }

    void add_lights(const Shading& shading, const Generation& now, Lanes<Receiver> receivers, Lanes<Color> weights,
                    int bounces) {
        const int count = shading.count;
        const auto random = wave.lanes<Random>(count);
        const auto arriving = wave.lanes<Illumination>(count);
        const auto total = wave.lanes<Color>(count);
        for_each(count, [=] LUCIDA_GPU(Lane i) { total.set(i, {}); });
        for (int emitter = 0; emitter < (choice == LightChoice::every ? wave.facts().emitters : 1); ++emitter) {
            const Wave::Scope scope(wave);
            if (has_wide_lights || choice == LightChoice::one) wave.random(count, now.samples, random);
            if (choice == LightChoice::every) {
                wave.sample_emitter(emitter, count, receivers, random, arriving);
            } else {
                wave.sample_lights(count, receivers, random, arriving);
            }
            const DirectLight direct =
                scatter_light(wave, shading, arriving, weights, now.rays[&Ray::time], seeks_lights(bounces) ? 1 : 0);
            if (settings.shadows) {
                wave.shadow(count, direct.rays, direct.light, Clear::transmissive,
                            bounces == 0 && !has_wide_lights ? Coherence::coherent : Coherence::scattered);
            }
            if (wave.inspected()) {
                add_terms_apart(shading, now, arriving, direct.light);
            } else {
                for_each(count, [=, light = direct.light] LUCIDA_GPU(Lane i) { total.set(i, total[i] + light[i]); });
            }
        }
        wave.add(count, now.samples, total, Term::direct);
    }

    /// For the inspector: the diffuse term is what a matte surface of the same albedo would give.
    void add_terms_apart(const Shading& shading, const Generation& now, Lanes<Illumination> arriving,
                         Lanes<Color> light) {
        const auto looks = wave.lanes<Appearance>(shading.count);
        const auto whole = wave.lanes<Scattering>(shading.count);
        const auto diffuse = wave.lanes<Color>(shading.count);
        shading.appearance(looks);
        shading.evaluate(arriving[&Illumination::direction], whole);
        for (int i = 0; i < shading.count; ++i) {
            const ShadingPoint point = shading.points[i];
            const float cosine = has(point.lobes, Lobe::diffuse) ? abs(dot(point.frame.z, arriving[i].direction)) : 0;
            const Color share = looks[i].albedo * (cosine * inv_pi) / whole[i].value;
            const auto part = [&](int c) { return share[c] > 0.9999F ? 1 : clamp(share[c], 0.0F, 1.0F); };
            diffuse.set(i, light[i] * Color(part(0), part(1), part(2)));
            light.set(i, light[i] - diffuse[i]);
        }
        wave.add(shading.count, now.samples, diffuse, Term::diffuse);
        wave.add(shading.count, now.samples, light, Term::specular);
    }

    /// Whether sampled rays share the finding of lights with the light samples. Without shadows they could not.
    bool seeks_lights(int bounces) const {
        return has_wide_lights && settings.shadows && bounces < settings.max_bounces;
    }

    /// Writes a child ray for each hit into one part of the next generation.
    struct Spawner {
        int count;
        uint32_t part;
        Lanes<Surface> surfaces;
        Generation parents;
        Generation children;
        Lanes<Flag> wanted;

        /// The child is traced where its `margin` is not negative.
        LUCIDA_KERNEL void operator()(Lane i, Vec3 direction, const Branch& child, float margin) const {
            SampleId sample = parents.samples[i];
            sample.dimension = sample.dimension * 0x2c1b3c6dU + 0x10000U * (part + 1);
            const Ray parent = parents.rays[i];
            children.samples.set(i, sample);
            children.rays.set(i,
                              surfaces[i].bounce(direction, parent.time, dot(direction, parent.direction) > 0.99999F));
            children.branches.set(i, child);
            wanted.set(i, (i.index() < count ? min(margin, max_component(child.weight) - 1e-30F) : -1) >= 0);
        }
    };

    /// Fills `next` with each hit's mirror ray, refracted ray and sampled ray, and keeps those that matter.
    int branch(const Shading& shading, const Generation& now, Lanes<Receiver> receivers, Lanes<Random> random,
               const Generation& next, int bounces) {
        const int room = padded(shading.count);
        const auto wanted = wave.lanes<Flag>(3 * room);
        const auto spawner = [&](int part) {
            return Spawner{shading.count, static_cast<uint32_t>(part), shading.surfaces,
                           now,           next.from(part * room),      wanted.from(part * room)};
        };
        const float threshold = bounces < settings.max_bounces ? settings.threshold : infinity;
        const auto specular = wave.lanes<SpecularRays>(shading.count);
        shading.specular_rays(specular);
        spawn_specular(spawner(0), shading, specular[&SpecularRays::reflected], Lobe::none, threshold);
        spawn_specular(spawner(1), shading, specular[&SpecularRays::transmitted], Lobe::straight, threshold);
        if (samples_bounces) {
            const auto sampled = wave.lanes<Bounce>(shading.count);
            shading.sample(random, sampled);
            spawn_sampled(spawner(2), shading, sampled, receivers, threshold, bounces);
        }
        return Wave::compact((samples_bounces ? 3 : 2) * room, wanted, {next.samples, next.rays, next.branches});
    }

    /// On a material with the lobe `unbent`, the ray carries its parent on.
    static void spawn_specular(const Spawner& spawn, const Shading& shading, Lanes<SpecularRay> rays, Lobe unbent,
                               float threshold) {
        for_each(shading.count,
                 [=] LUCIDA_GPU(Lane i) { spawn.wanted.set(i, i.index() < spawn.count && !is_black(rays[i].weight)); });
        if (Wave::compact(shading.count, spawn.wanted, {}) == 0) return;
        for_each(shading.count, [=, points = shading.points] LUCIDA_GPU(Lane i) {
            const Branch parent = spawn.parents.branches[i];
            Branch child = select(has(points[i].lobes, unbent), parent, {});
            child.weight = parent.weight * rays[i].weight;
            const bool allowed = child.seeks_lights.value == parent.seeks_lights.value;
            spawn(i, rays[i].wi, child, allowed ? max_component(child.weight) - threshold : -1);
        });
    }

    void spawn_sampled(const Spawner& spawn, const Shading& shading, Lanes<Bounce> sampled, Lanes<Receiver> receivers,
                       float threshold, int bounces) const {
        const float seeking_margin = seeks_lights(bounces) ? 0 : -1;
        // Past the last bounce, a ray may still go on through cut-outs, but not for ever.
        const float passing_margin = bounces < settings.max_bounces + 64 ? 0 : -1;
        for_each(shading.count, [=, points = shading.points] LUCIDA_GPU(Lane i) {
            const Branch parent = spawn.parents.branches[i];
            const Bounce bounce = sampled[i];
            const Color weight = parent.weight * bounce.weight;
            const bool straight = has(bounce.lobe, Lobe::straight);
            const bool single = has(bounce.lobe, Lobe::specular | Lobe::straight);
            const float recursing_margin = has(bounce.lobe, Lobe::diffuse) ? -1 : max_component(weight) - threshold;
            const float pdf = single ? infinity : bounce.pdf * (1 + seeking_margin);
            Branch child = select(straight, parent, {0, receivers[i], pdf, recursing_margin < 0});
            child.weight = weight;
            const float scattering_margin = max(recursing_margin, single ? -1 : seeking_margin);
            const float margin = straight ? passing_margin : parent.seeks_lights ? -1 : scattering_margin;
            spawn(i, bounce.wi, child, (single ? points[i].lists_specular_rays.value : 0) != 0 ? -1 : margin);
        });
    }

    Wave& wave;
    WhittedSettings settings;
    int size = Wave::good_size / 2;
    LightChoice choice = wave.facts().emitters <= most_lights_visited ? LightChoice::every : LightChoice::one;
    bool has_wide_lights = wave.facts().has_surface_lights || wave.facts().has_environment;
    bool samples_bounces = has_wide_lights || has(wave.facts().lobes, Lobe::glossy | Lobe::straight) ||
                           wave.facts().has_unlisted_specular_rays;
};

struct Whitted : WhittedSettings {
    static void describe(Description<Whitted>& about) {
        about.summary(
            "Classic recursive ray tracing: direct light, mirrors and glass, with no light between matte surfaces.");
        about.value(&Whitted::ambient, "ambient", "Light that reaches every surface alike").emission();
        about.value(&Whitted::background, "background", "What a ray sees that hits nothing").emission();
        about.value(&Whitted::shadows, "shadows", "Whether shadow rays are traced");
        about.value(&Whitted::max_bounces, "max_bounces", "Most reflections and refractions; 0 is ray casting")
            .range(0, 1000);
        about.value(&Whitted::threshold, "threshold", "A ray whose weight is below this in every channel is not traced")
            .range(0, 1);
    }

    static Media media() { return Media::ignored; }
    void render(Wave& wave) const { WhittedTracer(wave, *this).run(); }
};

}  // namespace lucida

LUCIDA_INTEGRATOR(lucida::Whitted, "whitted")
