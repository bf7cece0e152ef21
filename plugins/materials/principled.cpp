#include "disney.h"

namespace lucida {

/// Rays from behind are handled as their opposites from the front, and meet only the glass.
struct Principled : Disney {
    float metallic = 0;
    float specular = 0.5F;
    float clearcoat = 0;
    float clearcoat_gloss = 0;

    static constexpr int with_glass = 1;
    static constexpr int with_coat = 2;
    int layers = 0;
    using Cases = lucida::Cases<&Principled::layers, 4>;

    static void describe(Description<Principled>& about) {
        about.summary("One material for most things, from paint and cloth to metal and glass.");
        declare(about);
        about.textured(&Principled::metallic, "metallic", "0 is no metal, 1 metal").range(0, 1);
        about.value(&Principled::specular, "specular", "Strength of highlights; 0.5 is an eta of 1.5").range(0, 12);
        about.value(&Principled::eta, "eta", "Relative refractive index, in place of specular").range(0.01F, 100);
        about.textured(&Principled::clearcoat, "clearcoat", "Strength of a second, colourless highlight").range(0, 1);
        about.textured(&Principled::clearcoat_gloss, "clearcoat_gloss", "0 is satin, 1 gloss").range(0, 1);
        accept_sampling_rates(
            about, {"diffuse_reflectance_sampling_rate", "main_specular_sampling_rate", "clearcoat_sampling_rate"});
    }

    void prepare(Setup& setup) {
        if (!setup.given("eta")) eta = 2 / (1 - sqrt(0.08F * specular)) - 1;
        layers = (spec_trans > 0 ? with_glass : 0) | (clearcoat > 0 ? with_coat : 0);
        // Between equal indices refraction has no spread, and so no density.
        if (has_glass() && abs(eta - 1) < 0.01F) eta = 1.01F;
    }

    LUCIDA_KERNEL bool has_glass() const { return (layers & with_glass) != 0; }
    LUCIDA_KERNEL bool has_coat() const { return (layers & with_coat) != 0; }
    LUCIDA_KERNEL float glass() const { return has_glass() ? (1 - metallic) * spec_trans : 0; }
    LUCIDA_KERNEL float opaque() const { return 1 - metallic - glass(); }

    LUCIDA_KERNEL Lobe lobes() const {
        return Lobe::glossy | (metallic < 1 && (spec_trans < 1 || sheen > 0) ? Lobe::diffuse : Lobe::none) |
               (glass() > 0 ? Lobe::transmission : Lobe::none);
    }

    LUCIDA_KERNEL Color ambient() const { return base_color * opaque(); }

    struct Split {
        Color reflected;
        Color refracted;

        LUCIDA_KERNEL float reflect_chance() const {
            return (mean(reflected) + 1e-9F) / (mean(reflected + refracted) + 1e-9F);
        }
    };

    /// What a facet does with light; `front` is 1 or 0.
    LUCIDA_KERNEL Split split(float cosine, float front) const {
        const float exact = fresnel_dielectric(cosine, front > 0 ? eta : 1 / eta);
        const Color metal = lerp(base_color, Color(1), grazing(cosine));
        const Color outside = lerp(tinted_fresnel(cosine, exact), metal, metallic);
        if (!has_glass()) return {outside, {}};
        const Color one_way{safe_sqrt(base_color.r), safe_sqrt(base_color.g), safe_sqrt(base_color.b)};
        return {outside * front + glass() * exact * (1 - front), one_way * (glass() * (1 - exact))};
    }

    /// How often each lobe is sampled; the facets get the rest.
    struct Chances {
        float matte = 0;
        float coat = 0;
    };

    LUCIDA_KERNEL Chances chances(float cosine, float front) const {
        const Split head = split(cosine, front);
        // Faint highlights show bright things, so they get more than their share.
        const float facet = mean(head.reflected + head.refracted) + 0.05F;
        const float matte = (opaque() * mean(base_color) + (1 - metallic) * sheen * 0.1F) * front;
        const float coat = has_coat() ? 0.06F * clearcoat * front : 0;
        return {matte / (facet + matte + coat), coat / (facet + matte + coat)};
    }

    LUCIDA_KERNEL float coat_alpha2() const { return square(lerp(0.1F, 0.001F, clamp(clearcoat_gloss, 0.0F, 1.0F))); }

    /// Berry's distribution, Burley's GTR1.
    LUCIDA_KERNEL float coat_density(Vec3 normal) const {
        const float a2 = coat_alpha2();
        return (a2 - 1) / (pi * log(a2) * (square(normal.x) + square(normal.y) + a2 * square(normal.z)));
    }

    LUCIDA_KERNEL Vec3 coat_normal(Vec2 random) const {
        const float a2 = coat_alpha2();
        const float sin2 = clamp((pow(a2, 1 - random.y) - a2) / (1 - a2), 0.0F, 1.0F);
        const SinCos turn = sincos(2 * pi * random.x);
        return {sqrt(sin2) * turn.cos, sqrt(sin2) * turn.sin, sqrt(1 - sin2)};
    }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        if (!has_glass() && min(wo.z, wi.z) <= 0) return {};
        const float front = !has_glass() || wo.z > 0 ? 1 : 0;
        const Vec3 near = wo * (2 * front - 1);
        const Vec3 far = wi * (2 * front - 1);
        const float reflects = !has_glass() || far.z > 0 ? 1 : 0;
        const float ratio = front > 0 ? eta : 1 / eta;
        const float step = reflects > 0 ? 1 : ratio;
        const Vec3 normal = Microfacets::joining(near, far, step);
        const FacetPath path = facets(roughness).crossing(near, far, normal, ratio);
        const Split facet = split(path.cosine, front);
        const Chances chance = chances(near.z, front);

        const float way = reflects > 0 ? facet.reflect_chance() : 1 - facet.reflect_chance();
        Color value = (facet.reflected * reflects + facet.refracted * (1 - reflects)) * path.value;
        float pdf = (1 - chance.matte - chance.coat) * way * path.pdf;

        const float cos_i = max(far.z, 0.0F) * front;
        value += matte(near.z, cos_i, path.cosine) * opaque() + cloth(cos_i, path.cosine) * (1 - metallic);
        pdf += chance.matte * cos_i * inv_pi;
        if (has_coat()) {
            const Microfacets coat(Distribution::ggx, 0.25F, 0.25F);
            const float density = coat_density(normal) * reflects;
            const float fresnel = lerp(0.04F, 1.0F, grazing(path.cosine));
            value += clearcoat / 4 * fresnel * density * coat.masking(near) * coat.masking(far) * cos_i;
            pdf += chance.coat * density * normal.z / (4 * max(path.cosine, 1e-7F));
        }
        return {.value = value, .pdf = pdf, .eta = step};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        const float front = !has_glass() || wo.z > 0 ? 1 : 0;
        const Vec3 near = wo * (2 * front - 1);
        const Chances chance = chances(near.z, front);
        const float others = chance.matte + chance.coat;
        const Vec3 facet = facets(roughness).sample_visible(near, random.direction);
        const Vec3 coat = coat_normal(random.direction);
        const Vec3 normal = select(has_coat() && random.choice < others, coat, facet);

        const float reflecting = lerp(others, 1.0F, split(dot(near, facet), front).reflect_chance());
        const float side = has_glass() && random.choice >= reflecting ? -1 : 1;
        const Vec3 refracted = refract(near, normal, front > 0 ? eta : 1 / eta);
        const Vec3 mirrored = reflect(near, normal);
        const Vec3 scattered = cosine_hemisphere(random.direction);
        const Vec3 glossy = select(side > 0, mirrored, refracted);
        const Vec3 far = select(random.choice < chance.matte, scattered, glossy);

        const Vec3 wi = far * (2 * front - 1);
        const Scattering all = evaluate(wo, wi);
        if (!(min(min(far.z * side, max_component(all.value)), all.pdf) > 0)) return {};
        const Lobe lobe = random.choice < chance.matte ? Lobe::diffuse : Lobe::glossy;
        return {.wi = wi,
                .weight = all.value / all.pdf,
                .pdf = all.pdf,
                .lobe = side > 0 ? lobe : lobe | Lobe::transmission,
                .eta = all.eta};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Principled, "principled")
