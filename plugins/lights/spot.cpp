#include "aim.h"

namespace lucida {

struct SpotLight {
    Color intensity = 1;
    Color texture = 1;
    float cutoff = 20;  ///< These two are in radians after `prepare`.
    float beam = 15;
    Affine to_world;
    float uv_scale = 0;

    static void describe(Description<SpotLight>& about) {
        about.summary("A cone of light from one point, along its +Z.");
        about.value(&SpotLight::intensity, "intensity", "Power per solid angle in the beam").at_least(0).emission();
        about.value(&SpotLight::cutoff, "cutoff_angle", "Degrees from the axis at which the light ends").range(0, 180);
        about.value(&SpotLight::beam, "beam_width", "Degrees at which it starts to fade; by default 3/4 of the cutoff")
            .range(0, 180);
        about.textured(&SpotLight::texture, "texture", "A picture that the light casts").range(0, 1);
        about.value(&SpotLight::to_world, "to_world", "Places and aims the light");
    }

    void prepare(Setup& setup) {
        require_invertible(setup, to_world);
        cutoff = radians(cutoff);
        beam = setup.given("beam_width") ? min(radians(beam), cutoff) : cutoff * 0.75F;
        uv_scale = 0.5F / tan(max(cutoff, 1e-6F));
    }

    LightExtent extent() const { return cone_extent(to_world, cutoff, strength_of(intensity) * strength_of(texture)); }

    LUCIDA_KERNEL LightSample sample(Vec3 from, Vec2 /*random*/) const {
        LightSample result = toward_point(from, to_world.origin);
        const Vec3 local = to_world.inverse_vector(-result.direction);
        result.uv = Vec2{0.5F, 0.5F} + Vec2{local.x, local.y} * (uv_scale / local.z);
        return result;
    }

    LUCIDA_KERNEL Color radiance(const LightSample& at) const {
        const Vec3 local = to_world.inverse_vector(-at.direction);
        const float angle = atan2(sqrt(square(local.x) + square(local.y)), local.z);
        const float fade = min((cutoff - angle) / max(cutoff - beam, 1e-9F), 1.0F);
        if (!(fade > 0)) return {};
        return intensity * texture * (fade / square(at.distance));
    }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::SpotLight, "spot")
