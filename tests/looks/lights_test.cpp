#include "specimen.h"

#include <lucida/light.h>

#include <QTest>
#include <cmath>

namespace lucida::test {
namespace {

using Sample = Specimen<Light>;

Color arriving(Sample& light, Vec3 at) { return light(&Light::radiance, light(&Light::sample, {at, {0.5F, 0.5F}})); }
Color seen(Sample& light, Vec3 direction) { return light(&Light::radiance, light(&Light::locate, direction)); }

/// Two units from the origin, at an angle from +z.
Vec3 off_axis(float degrees) { return Vec3{std::sin(radians(degrees)), 0, std::cos(radians(degrees))} * 2; }

Bitmap panorama(int width, int height, float grey) {
    return {.width = width,
            .height = height,
            .floats = std::vector<Rgba>(static_cast<std::size_t>(width) * height, {grey})};
}

/// What an environment's own samples make of it.
struct Survey {
    float power = 0;  ///< Luminance summed over the sphere.
    float relative_variance = 0;
    float mislocated = 0;  ///< The share whose pdf `locate` does not confirm.
};

Survey survey(Sample& light) {
    constexpr uint32_t count = 100000;
    double sum = 0;
    double squares = 0;
    float mislocated = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const Vec2 random{(static_cast<float>(i) + 0.5F) / count, unit_float(i * 2654435769U + 12345)};
        const LightSample sample = light(&Light::sample, {{}, random});
        const double weight = luminance(light(&Light::radiance, sample)) / sample.pdf;
        sum += weight;
        squares += weight * weight;
        mislocated += abs(light(&Light::locate, sample.direction).pdf / sample.pdf - 1) < 0.01F ? 0.0F : 1.0F;
    }
    return {static_cast<float>(sum / count), static_cast<float>(squares * count / (sum * sum) - 1), mislocated / count};
}

}  // namespace

class LightsTest : public QObject {
    Q_OBJECT

private slots:
    void only_the_physical_point_fades() {
        const Settings bulb{{"position", Vec3{0, 3, 4}}, {"intensity", Color(50)}};
        Sample point("point", bulb);
        Sample classic("classic", bulb);
        VERIFY_NEAR(arriving(point, {}), 2.0F, 1e-6F);
        VERIFY_NEAR(arriving(classic, {}), 50 * pi, 1e-6F);
        VERIFY_NEAR(point(&Light::sample, {}).direction, (Vec3{0, 0.6F, 0.8F}), 1e-6F);
    }

    void directional_light_comes_from_behind_its_direction() {
        Sample sun("directional", {{"direction", Vec3{0, -4, 3}}, {"irradiance", Color(7)}});
        VERIFY_NEAR(sun(&Light::sample, {}).direction, (Vec3{0, 0.8F, -0.6F}), 1e-6F);
        VERIFY_NEAR(arriving(sun, {5, 5, 5}), 7.0F, 0);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, Sample("directional", {{"direction", Vec3{}}}));
    }

    void area_light_shines_one_way() {
        Sample panel("area", {{"radiance", Color(3)}});
        VERIFY_NEAR(panel(&Light::radiance, {.cosine = 0.1F}), 3.0F, 0);
        QVERIFY(is_black(panel(&Light::radiance, {.cosine = -0.1F})));
    }

    void spot_fades_linearly_in_angle() {
        Sample spot("spot", {{"intensity", Color(4)}, {"cutoff_angle", 40.0F}});
        VERIFY_NEAR(arriving(spot, off_axis(29)), 1.0F, 1e-5F);
        VERIFY_NEAR(arriving(spot, off_axis(37.5F)), 0.25F, 1e-4F);
        QVERIFY(is_black(arriving(spot, off_axis(41))));
        VERIFY_NEAR(spot(&Light::sample, {off_axis(40)}).uv.x, 1.0F, 1e-5F);
    }

    void a_stretched_spot_stays_within_its_extent() {
        Sample spot("spot", {{"cutoff_angle", 45.0F}, {"to_world", Matrix::scaling({std::sqrt(3.0), 1, 1}).affine()}});
        QVERIFY(!is_black(arriving(spot, off_axis(59))));
        QVERIFY(spot->extent.cos_spread <= 0.5F && spot->extent.cos_spread > 0.49F);
    }

    void projector_lights_a_screen_evenly() {
        Sample projector("projector", {{"fov", 90.0F}, {"scale", 8.0F}});
        VERIFY_NEAR(arriving(projector, {0, 0, 2}), 2 * pi, 1e-5F);
        VERIFY_NEAR(arriving(projector, {1.5F, 0, 2}) * 0.8F, 2 * pi, 1e-5F);
        VERIFY_NEAR(projector(&Light::sample, {{1.5F, 0, 2}}).uv.x, 0.125F, 1e-5F);
        QVERIFY(is_black(arriving(projector, {0, 2.1F, 2})));
        QVERIFY(is_black(arriving(projector, {0, 0, -2})));
    }

    void panorama_has_its_outer_rows_on_the_poles() {
        Bitmap image = panorama(4, 3, 0);
        for (int i = 0; i < 12; ++i) image.floats[i].color = static_cast<float>(i);
        Sample sky("envmap", {{"scale", 2.0F}}, image);
        VERIFY_NEAR(seen(sky, normalize({1, 0, -1})), 8.0F, 1e-5F);
        VERIFY_NEAR(seen(sky, {1, 0, 0}), 9.0F, 1e-5F);
        VERIFY_NEAR(seen(sky, {0, 0, -1}), 11.0F, 1e-5F);
        VERIFY_NEAR(seen(sky, normalize({1e-4F, -1, -1e-4F})), 16.0F, 1e-4F);
    }

    void even_panoramas_of_any_shape_are_sampled_whole() {
        const Affine stretched{.x = {0, 0, 2}, .y = {0, 1, 0}, .z = {0.7F, 0.2F, 0}, .origin = {}};
        for (const auto [width, height] : {std::array{1, 1}, {3, 2}, {700, 5}, {2, 5000}}) {
            Sample sky("envmap", {{"to_world", stretched}}, panorama(width, height, 1));
            const Survey found = survey(sky);
            VERIFY_NEAR(found.power, 4 * pi, 5e-3F);
            QVERIFY(found.mislocated < 2e-3F);
        }
    }

    void a_sun_of_one_pixel_is_found() {
        Bitmap image = panorama(2048, 1025, 0.1F);
        image.floats[512 * 2048 + 2047].color = 1e6F;
        Sample sky("envmap", {{"mis_compensation", 0}}, image);
        const Survey found = survey(sky);
        const float power = 0.4F * pi + 1e6F * square(pi / 1024);
        VERIFY_NEAR(found.power, power, 5e-3F);
        VERIFY_NEAR(sky->extent.strength * 4 * pi, power, 5e-3F);
        QVERIFY(found.relative_variance < 1);
        QVERIFY(found.mislocated < 2e-3F);

        Sample compensated("envmap", {}, image);
        VERIFY_NEAR(survey(compensated).power, power, 5e-3F);
        const Vec3 blue{0, 0.6F, 0.8F};
        QVERIFY(compensated(&Light::locate, blue).pdf < sky(&Light::locate, blue).pdf);
    }

    void black_and_spoilt_panoramas_stay_finite() {
        Bitmap image = panorama(8, 4, 0);
        Sample night("envmap", {}, image);
        QCOMPARE(night->extent.strength, 0.0F);
        QCOMPARE(survey(night).power, 0.0F);
        image.floats[9].color = {infinity, std::nanf(""), -5};
        image.floats[20].color = 1;
        Sample spoilt("envmap", {}, image);
        QVERIFY(is_finite(survey(spoilt).power));
        QVERIFY(is_finite(seen(spoilt, splat(std::nanf("")))));
    }

    void the_sun_keeps_its_calendar() {
        // At solar noon on the June solstice it stands latitude - 23.44 degrees south of the zenith.
        Sample noon("sunsky", {{"latitude", 53.44F},
                               {"longitude", 0.0F},
                               {"timezone", 0.0F},
                               {"month", 6},
                               {"day", 21},
                               {"hour", 12.0F},
                               {"minute", 1.75F},
                               {"sky_scale", 0.0F},
                               {"sun_aperture", 0.05F}});
        VERIFY_NEAR(noon(&Light::sample, {{}, {0.5F, 0.5F}}).direction, (Vec3{0.5F, 0, 0.866025F}), 1e-3F);

        Sample night("sunsky", {{"hour", 23.0F}});
        QCOMPARE(night->extent.strength, 0.0F);
        QCOMPARE(night.warnings.size(), 1U);
    }

    /// The expected values are Mitsuba 3.8's.
    void daylight_has_the_models_colour_and_power() {
        Sample day("sunsky");
        VERIFY_NEAR(seen(day, {0, 0, 1}), (Color{0.024351F, 0.042309F, 0.085595F}), 1e-3F);
        VERIFY_NEAR(seen(day, {0.96F, 0, 0.28F}), (Color{0.06394F, 0.108146F, 0.181962F}), 1e-3F);
        QVERIFY(is_black(seen(day, {0.96F, 0, -0.28F})));
        for (const float aperture : {0.5358F, 10.0F}) {
            Sample sky("sunsky", {{"sun_aperture", aperture}});
            const Survey found = survey(sky);
            VERIFY_NEAR(found.power, 1.8907F, 5e-3F);
            QVERIFY(found.relative_variance < 0.05F);
        }
    }
};

}  // namespace lucida::test

QTEST_APPLESS_MAIN(lucida::test::LightsTest)
#include "lights_test.moc"
