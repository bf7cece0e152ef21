#include "disney.h"

namespace lucida {

/// Both sides are alike. Light that crosses leaves as the mirror image of a reflection.
struct PrincipledThin : Disney {
    float diff_trans = 0;

    static void describe(Description<PrincipledThin>& about) {
        about.summary("A thin sheet that lets light through, such as paper, a leaf or frosted foil.");
        declare(about);
        about.textured(&PrincipledThin::eta, "eta", "Relative refractive index of the sheet").range(1, 3);
        about.textured(&PrincipledThin::diff_trans, "diff_trans", "Matte light: at 0 all returns, at 2 all crosses")
            .range(0, 2);
        accept_sampling_rates(about, {"diffuse_reflectance_sampling_rate", "diffuse_transmittance_sampling_rate",
                                      "specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate"});
    }

    LUCIDA_KERNEL Lobe lobes() const {
        return (spec_trans < 1 ? Lobe::diffuse : Lobe::none) | (spec_trans > 0 ? Lobe::glossy : Lobe::none) |
               (spec_trans + diff_trans > 0 ? Lobe::transmission : Lobe::none);
    }

    LUCIDA_KERNEL Color ambient() const { return base_color * (1 - spec_trans); }

    LUCIDA_KERNEL Microfacets facets_for(bool crosses) const {
        return facets(roughness * (crosses ? 0.65F * eta - 0.35F : 1));
    }

    LUCIDA_KERNEL float glossy_reflect_chance(float cosine) const {
        return lerp(0.15F, 0.85F, fresnel_dielectric(cosine, eta));
    }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        const float crosses = wo.z * wi.z < 0 ? 1 : 0;
        const Vec3 near{wo.x, wo.y, max(abs(wo.z), 1e-7F)};
        const Vec3 far{wi.x, wi.y, abs(wi.z)};
        const FacetPath path = facets_for(crosses > 0).reflection(near, far);
        const float exact = fresnel_dielectric(path.cosine, eta);
        const Color glossy = lerp(tinted_fresnel(path.cosine, exact), base_color * (1 - exact), crosses);
        const Color returned = matte(near.z, far.z, path.cosine) + cloth(far.z, path.cosine);
        const Color scattered = lerp(returned, base_color * (far.z * inv_pi), crosses);

        const float matte_share = (1 - spec_trans) * lerp(1 - diff_trans / 2, diff_trans / 2, crosses);
        const float glossy_chance = spec_trans * abs(crosses - glossy_reflect_chance(near.z));
        return {.value = glossy * (spec_trans * path.value) + scattered * matte_share,
                .pdf = glossy_chance * path.pdf + matte_share * far.z * inv_pi};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        const Vec3 near{wo.x, wo.y, max(abs(wo.z), 1e-7F)};
        const bool glossy = random.choice < spec_trans;
        const float glossy_limit = spec_trans * glossy_reflect_chance(near.z);
        const float matte_limit = lerp(spec_trans, 1.0F, 1 - diff_trans / 2);
        const float side = random.choice < (glossy ? glossy_limit : matte_limit) ? 1 : -1;
        const Vec3 mirrored = reflect(near, facets_for(side < 0).sample_visible(near, random.direction));
        const Vec3 scattered = cosine_hemisphere(random.direction);
        const Vec3 far = select(glossy, mirrored, scattered);

        const Vec3 wi{far.x, far.y, far.z * side * sign(wo.z)};
        const Scattering all = evaluate(wo, wi);
        if (!(min(all.pdf, far.z) > 0)) return {};
        const Lobe lobe = glossy ? Lobe::glossy : Lobe::diffuse;
        return {.wi = wi,
                .weight = all.value / all.pdf,
                .pdf = all.pdf,
                .lobe = side > 0 ? lobe : lobe | Lobe::transmission};
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::PrincipledThin, "principledthin")
