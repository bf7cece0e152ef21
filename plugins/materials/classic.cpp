#include "specular.h"

#include <lucida/math/fresnel.h>

namespace lucida {

/// Phong's shading (1975) with Whitted's mirror and refracted rays (1980). Both sides look alike.
struct Classic {
    static constexpr bool physical = false;

    Color k_ambient = 0;
    Color diffuse = 0.5F;
    Color specular = 0;
    Color reflection = 0;
    Color transmission = 0;
    float shininess = 32;
    float ior = 1.5F;

    static void describe(Description<Classic>& about) {
        about.summary("The textbook material: Phong shading, mirror reflection and refraction.");
        about.textured(&Classic::k_ambient, "ambient", "k_a: share of the ambient light").range(0, 1);
        about.textured(&Classic::diffuse, "diffuse", "k_d: matte colour").range(0, 1);
        about.textured(&Classic::specular, "specular", "k_s: colour of highlights").range(0, 1);
        about.textured(&Classic::reflection, "reflection", "k_r: share of the mirrored ray").range(0, 1);
        about.textured(&Classic::transmission, "transmission", "k_t: share of the refracted ray").range(0, 1);
        about.value(&Classic::shininess, "shininess", "Phong's exponent; higher makes highlights smaller").at_least(0);
        about.value(&Classic::ior, "ior", "Refractive index behind the surface").range(0.01F, 100);
    }

    LUCIDA_KERNEL Lobe lobes() const {
        const auto unless_black = [](Color color, Lobe lobe) { return is_black(color) ? Lobe::none : lobe; };
        return unless_black(diffuse + specular, Lobe::diffuse) | unless_black(reflection, Lobe::specular) |
               unless_black(transmission, Lobe::specular | Lobe::transmission);
    }

    LUCIDA_KERNEL Color albedo() const { return diffuse; }
    LUCIDA_KERNEL Color ambient() const { return k_ambient; }
    LUCIDA_KERNEL Color pass_through(Vec3 /*wo*/) const { return transmission; }

    /// How often `sample` takes each part; the mirror and refracted rays get the rest.
    struct Chances {
        float matte = 0;
        float highlight = 0;
    };

    LUCIDA_KERNEL Chances chances() const {
        const float highlight = mean(specular) * 2 / (shininess + 1);
        const float total = max(mean(diffuse + reflection + transmission) + highlight, 1e-20F);
        return {mean(diffuse) / total, highlight / total};
    }

    LUCIDA_KERNEL Scattering evaluate(Vec3 wo, Vec3 wi) const {
        const float cosine = wi.z * sign(wo.z);
        if (cosine <= 0) return {};
        const float highlight = pow(dot(reflect(wo), wi), shininess);
        const Chances chance = chances();
        return {.value = (diffuse * cosine + specular * highlight) * inv_pi,
                .pdf = (chance.matte * cosine + chance.highlight * highlight * (shininess + 1) / 2) * inv_pi};
    }

    LUCIDA_KERNEL SpecularRays specular_rays(Vec3 wo) const {
        const float eta = wo.z > 0 ? ior : 1 / ior;
        const Vec3 refracted = refract(wo, eta);
        const Color crossing = transmission * (refracted.z == 0 ? 0.0F : 1.0F);
        return {{reflect(wo), reflection + (transmission - crossing)}, {refracted, crossing}};
    }

    LUCIDA_KERNEL Bounce sample(Vec3 wo, Random random) const {
        const Chances chance = chances();
        const float phong = chance.matte + chance.highlight;
        if (random.choice >= phong) {
            Bounce ray = pick_ray(specular_rays(wo), (random.choice - phong) / (1 - phong));
            ray.weight = ray.weight / (1 - phong);
            ray.pdf *= 1 - phong;
            return ray;
        }
        const Vec3 matte = cosine_hemisphere(random.direction) * sign(wo.z);
        const Vec3 wi = random.choice < chance.matte ? matte : around_mirror(wo, random.direction);
        const Scattering both = evaluate(wo, wi);
        if (!(both.pdf > 0)) return {};
        return {.wi = wi, .weight = both.value / both.pdf, .pdf = both.pdf, .lobe = Lobe::diffuse};
    }

    LUCIDA_KERNEL Vec3 around_mirror(Vec3 wo, Vec2 random) const {
        const float cosine = pow(1 - random.y, 1 / (shininess + 1));
        const float sine = safe_sqrt(1 - cosine * cosine);
        const SinCos turn = sincos(2 * pi * random.x);
        return Frame::about(reflect(wo)).to_world({sine * turn.cos, sine * turn.sin, cosine});
    }
};

}  // namespace lucida

LUCIDA_MATERIAL(lucida::Classic, "classic")
