#include "environment.h"
#include "sky_model.h"
#include "sun_position.h"

#include <lucida/math/select.h>

namespace lucida {

/// The sky is evaluated from its formula and sampled from a coarse table; the sun is sampled as a cone.
struct SunSky : Environment, PlaceAndTime {
    float turbidity = 3;
    Color albedo = 0.3F;
    Vec3 sun_direction{0, 0, 1};
    float sun_scale = 1;
    float sky_scale = 1;
    float sun_aperture = 0.5358F;
    Flag complex_sun = false;
    float stretch = 1;
    Flag extend = false;

    std::array<SkyChannel, 3> sky;
    Vec3 model_sun;  ///< In the Environment's space, with +Y up, before any stretch.
    Color sun_radiance;
    float sun_height = 0;  ///< Of its cap on the unit sphere.
    float sun_chance = 0;
    float strength = 0;

    static void describe(Description<SunSky>& about) {
        about.summary("Daylight under a clear sky, with +Z up, +X south and +Y west.");
        about.value(&SunSky::turbidity, "turbidity", "Haze: 2 is arctic air, 3 clear, 6 warm and damp").range(1, 10);
        about.value(&SunSky::albedo, "albedo", "Colour of the ground, which brightens the sky").range(0, 1);
        about.direction(&SunSky::sun_direction, "sun_direction", "Toward the sun, in the world, in place of a time");
        PlaceAndTime::declare(about);
        about.value(&SunSky::sun_scale, "sun_scale", "Multiplies the sun").at_least(0);
        about.value(&SunSky::sky_scale, "sky_scale", "Multiplies the sky").at_least(0);
        about.value(&SunSky::sun_aperture, "sun_aperture", "The sun's width in degrees, at the same power")
            .range(0, 180);
        about.value(&SunSky::complex_sun, "complex_sun", "Has no effect: the sun's disk is evenly bright");
        about.value(&SunSky::stretch, "stretch", "Above 1, pulls the sky down below the horizon").range(1, 2);
        about.value(&SunSky::extend, "extend", "Fade the horizon's colour out below it, instead of black");
        about.value(&SunSky::to_world, "to_world", "Turns the sky; for +Y up, rotate about x by -90");
    }

    void prepare(Setup& setup) {
        require_invertible(setup, to_world);
        const Vec3 sun =
            setup.given("sun_direction") ? normalize(to_world.inverse_vector(sun_direction)) : toward_sun();
        if (!is_finite(sun)) setup.fail("sun_direction", "the sun's direction must not be zero");
        if (sun.z < -1e-6F) {
            setup.warn("the sun is below the horizon, so the sky is black; up is +Z unless to_world turns it");
            sun_scale = sky_scale = 0;
        }
        std::swap(to_world.y, to_world.z);
        model_sun = {sun.x, sun.z, sun.y};
        sun_direction = normalize(to_world.vector(tilted(model_sun, acos(sun.z) * stretch)));

        const float elevation = asin(max(sun.z, 0.0F));
        for (int i = 0; i < 3; ++i) sky[i] = SkyChannel(i, turbidity, clamp(albedo[i], 0.0F, 1.0F), elevation);
        constexpr int rows = 64;
        prepare_sampling(setup, 2 * rows, rows, false, [&](int row, std::span<float> cells) {
            const float v = middle_of(row, rows);
            for (int x = 0; x < 2 * rows; ++x) cells[x] = luminance(sky_at({middle_of(x, 2 * rows), v}));
        });

        const Color irradiance = sun_irradiance(turbidity, elevation) * sun_scale;
        // Directions cannot resolve a much smaller disk.
        sun_height = 2 * square(sin(radians(max(sun_aperture, 0.05F)) / 4));
        sun_radiance = irradiance / (2 * pi * sun_height);
        const float mean_sun = luminance(irradiance) / (4 * pi);
        strength = mean_luminance + mean_sun;
        sun_chance = mean_sun > 0 ? clamp(mean_sun / strength, 0.1F, sky_scale > 0 ? 0.75F : 1) : 0;
    }

    LightExtent extent() const { return {.reach = Reach::environment, .strength = strength}; }

    /// A direction with the same bearing, at another angle from the zenith.
    static Vec3 tilted(Vec3 direction, float angle) {
        const SinCos bearing = sincos(atan2(direction.z, direction.x));
        return {sin(angle) * bearing.cos, cos(angle), sin(angle) * bearing.sin};
    }

    LUCIDA_KERNEL Color sky_at(Vec2 uv) const {
        const float v = uv.y / stretch;
        const Vec3 view = direction_at({uv.x, min(v, 0.5F)});
        const float height = max(view.y, 0.0F);
        const float gamma = atan2(length(cross(view, model_sun)), dot(view, model_sun));
        const float cos_gamma = dot(view, model_sun);
        const float left = 2 - 2 * uv.y;
        const float share = v <= 0.5F ? 1 : extend ? left * left * (3 - 2 * left) : 0;
        const Color color{sky[0].radiance(height, gamma, cos_gamma), sky[1].radiance(height, gamma, cos_gamma),
                          sky[2].radiance(height, gamma, cos_gamma)};
        return color * (share * sky_scale);
    }

    LUCIDA_KERNEL bool in_sun(Vec3 direction) const {
        return length_squared(direction - sun_direction) <= 2 * sun_height;
    }

    LUCIDA_KERNEL LightSample locate(Vec3 direction) const {
        LightSample result = Environment::locate(direction);
        result.pdf = result.pdf * (1 - sun_chance) + (in_sun(direction) ? sun_chance / (2 * pi * sun_height) : 0);
        return result;
    }

    LUCIDA_KERNEL LightSample sample(Vec3 from, Vec2 random) const {
        const bool takes_sun = random.x < sun_chance;
        const Vec2 rest{(takes_sun ? random.x : random.x - sun_chance) / (takes_sun ? sun_chance : 1 - sun_chance),
                        random.y};
        const Vec3 to_sun = Frame::about(sun_direction).to_world(uniform_cap(rest, sun_height));
        const Vec3 to_sky = Environment::sample(from, rest).direction;
        return locate(select(takes_sun, to_sun, to_sky));
    }

    LUCIDA_KERNEL Color radiance(const LightSample& at) const {
        return sky_at(at.uv) + sun_radiance * (in_sun(at.direction) && at.uv.y <= stretch / 2 ? 1.0F : 0.0F);
    }
};

}  // namespace lucida

LUCIDA_LIGHT(lucida::SunSky, "sunsky")
