#include "stage.h"

#include <QTest>

#include <algorithm>

namespace lucida::test {
namespace {

const char* const white_sky = "<emitter type='constant'/>";
const char* const floor_plane = "<shape type='plane'><vector name='normal' value='0 0 1'/></shape>";

std::string integrator(std::string_view type, std::string_view extra = "") {
    return text("<integrator type='", type, "'>", extra, "</integrator>");
}

std::string glow(float radiance) {
    return text("<emitter type='area'><rgb name='radiance' value='", radiance, "'/></emitter>");
}

std::string lamp(std::string_view type, Vec3 position, float intensity) {
    return text("<emitter type='", type, "'><point name='position' value='", position,
                "'/><rgb name='intensity' value='", intensity, "'/></emitter>");
}

/// Sees only the origin, from beside whatever hangs above it.
std::string spot_meter() { return camera({4, 0, 0.5F}, {}, 0.001F, 2); }

}  // namespace

class RenderTest : public QObject {
    Q_OBJECT

    Stage stage;

    std::string busy_scene() {
        return text(
            "<sensor type='thinlens'><float name='aperture_radius' value='0.1'/><float name='focus_distance' "
            "value='5'/>",
            "<transform name='to_world'><lookat origin='1 2 5' target='0 0 0' up='0 1 0'/></transform>",
            "<film type='hdrfilm'><integer name='width' value='50'/><integer name='height' "
            "value='38'/></film></sensor>",
            white_sky, lamp("point", {2, 3, 2}, 20),
            stage.shape(globe(12),
                        "<bsdf type='roughplastic'><texture name='diffuse_reflectance' type='checkerboard'/></bsdf>"),
            "<shape type='sphere'><point name='center' value='1.5 0 1'/><float name='radius' value='0.6'/><bsdf "
            "type='dielectric'/></shape>",
            "<shape type='disk'><transform name='to_world'><translate z='-2'/></transform>", glow(3), "</shape>",
            "<shape type='rectangle'><transform name='to_world'><translate x='-1' z='1.5'/></transform><bsdf "
            "type='mask'><bsdf type='diffuse'/></bsdf></shape>");
    }

private slots:
    void a_convex_surface_in_a_furnace_shows_its_albedo() {
        for (const char* type : {"path", "direct", "whitted"}) {
            const Image image = stage.render(
                integrator(type) + camera({0, 0, 5}, {}, 10, 8) + white_sky + "<shape type='sphere'/>", 256);
            VERIFY_NEAR(mean_of(image), 0.5F, 0.002F);
        }
    }

    void lossless_things_vanish_in_a_furnace() {
        for (const char* material : {"<bsdf type='dielectric'/>", "<bsdf type='conductor'/>", "<bsdf type='null'/>",
                                     "<bsdf type='mask'><bsdf type='twosided'><bsdf type='diffuse'><rgb "
                                     "name='reflectance' value='1'/></bsdf></bsdf></bsdf>"}) {
            const Image image = stage.render(
                text(camera({0, 0, 5}, {}, 25, 8), white_sky, "<shape type='sphere'>", material, "</shape>"), 512);
            VERIFY_NEAR(mean_of(image), 1.0F, 0.005F);
        }
    }

    void a_glowing_room_sums_its_bounces() {
        for (const char* type : {"cube", "sphere"}) {
            const std::string room =
                text(camera({0.2F, 0.1F, 0}, {0, 0, 1}, 60, 8), "<shape type='", type,
                     "'><boolean name='flip_normals' value='true'/>",
                     "<transform name='to_world'><scale value='1 -2 1.5'/></transform><bsdf type='diffuse'/>", glow(1),
                     "</shape>");
            for (const auto& [depth, expected] : {std::pair{1, 1.0F}, {2, 1.5F}, {3, 1.75F}, {-1, 2.0F}}) {
                const Image image = stage.render(
                    integrator("path", text("<integer name='max_depth' value='", depth, "'/>")) + room, 512);
                VERIFY_NEAR(mean_of(image), expected, 0.006F);
            }
        }
    }

    void area_lights_give_their_form_factors() {
        const auto above = [](std::string_view type, float height) {
            return text("<shape type='", type, "'><transform name='to_world'><rotate x='1' angle='180'/><translate z='",
                        height, "'/></transform>", glow(1), "</shape>");
        };
        for (const float h : {1.25F, 40.0F}) {
            const float slant = 1 / std::sqrt(1 + h * h);
            const float square_factor = 4 * inv_pi * slant * std::atan(slant);
            for (const auto& [light, factor] :
                 {std::pair{above("rectangle", h), square_factor},
                  {instanced(above("rectangle", h / 2), text("<translate z='", h / 2, "'/>")), square_factor},
                  {above("disk", h), slant * slant}}) {
                for (const char* type : {"direct", "whitted"}) {
                    VERIFY_NEAR(
                        mean_of(stage.render(integrator(type) + spot_meter() + floor_plane + light, 1024)) / factor,
                        0.5F, 0.003F);
                }
            }
        }
        VERIFY_NEAR(mean_of(stage.render(integrator("direct") + spot_meter() + floor_plane + above("sphere", 4), 1024)),
                    0.5F / 16, 2e-4F);
    }

    void the_light_tree_loses_no_lamp() {
        std::string lamps;
        double irradiance = 0;
        for (uint32_t i = 0; i < 300; ++i) {
            const auto roll = [i](uint32_t which) { return unit_float(hash(i, which)); };
            const Vec3 position{40 * roll(0) - 20, 40 * roll(1) - 20, 6 * roll(2) - 1};
            lamps += lamp("point", position, 10 * roll(3));
            irradiance += 10 * roll(3) * max(position.z, 0.0F) / std::pow(length(position), 3);
        }
        VERIFY_NEAR(mean_of(stage.render(spot_meter() + floor_plane + lamps, 4096)) / (irradiance * 0.5 / pi), 1.0,
                    0.01);
    }

    void whitted_follows_the_phong_formula() {
        // n.l = 0.8, and r.v = 0.8 for a viewer on the normal: 0.2 * 0.5 + 2 (0.25 * 0.8 + 0.5 * 0.8^3) + 0.3 * 0.1.
        const std::string scene =
            text(integrator("whitted", "<rgb name='ambient' value='0.2'/><rgb name='background' value='0.1'/>"),
                 camera({0, 0, 2}, {}, 0.001F, 2), lamp("classic", {30, 0, 40}, 2),
                 "<shape type='rectangle'><bsdf type='classic'><rgb name='ambient' value='0.5'/><rgb name='diffuse' "
                 "value='0.25'/>",
                 "<rgb name='specular' value='0.5'/><float name='shininess' value='3'/><rgb name='reflection' "
                 "value='0.3'/></bsdf></shape>");
        VERIFY_NEAR(mean_of(stage.render(scene, 1)), 0.1F + 0.4F + 0.512F + 0.03F, 1e-4F);

        const std::vector<InspectedRay> rays = Render(stage.build(scene)).inspect(0, 0);
        QCOMPARE(rays.size(), 3U);
        QCOMPARE(rays[1].role, RayRole::shadow);
        QCOMPARE(rays[2].role, RayRole::reflected);
        QCOMPARE(rays[2].parent, 0);
        for (const auto& [term, expected] :
             {std::pair{Term::ambient, 0.1F}, {Term::diffuse, 0.4F}, {Term::specular, 0.512F}}) {
            const auto found = std::ranges::find(rays[0].contributions, term, &Contribution::term);
            QVERIFY(found != rays[0].contributions.end());
            VERIFY_NEAR(found->light.g, expected, 1e-4F);
        }

        // A glass ball in the way is crossed twice.
        const std::string ball =
            "<shape type='sphere'><point name='center' value='3 0 4'/><bsdf type='classic'><rgb name='transmission' "
            "value='0.5'/></bsdf></shape>";
        VERIFY_NEAR(mean_of(stage.render(scene + ball, 1)), 0.13F + 0.912F / 4, 1e-4F);
    }

    void whitted_bends_rays_by_snells_law() {
        const auto second_ray = [&](Vec3 eye) {
            const auto scene = stage.build(
                integrator("whitted") + camera(eye, {}, 0.001F, 2) +
                "<shape type='rectangle'><bsdf type='classic'><rgb name='transmission' value='1'/></bsdf></shape>");
            return Render(scene).inspect(0, 0).at(1).direction;
        };
        VERIFY_NEAR(length(second_ray({-3, 0, 4}) - Vec3{0.4F, 0, -0.9165151F}), 0, 1e-4F);
        VERIFY_NEAR(length(second_ray({-3, 0, -4}) - Vec3{0.9F, 0, 0.4358899F}), 0, 1e-4F);
        // sin = 0.8 is past the critical angle, whose sine is 1 / 1.5.
        VERIFY_NEAR(length(second_ray({-4, 0, -3}) - Vec3{0.8F, 0, -0.6F}), 0, 1e-4F);
    }

    void the_inspector_credits_each_hit_with_its_own_light() {
        // The mirror ray leaves the scene, so the floor's hit changes lanes before it is lit.
        const auto scene = stage.build(
            text(integrator("whitted"), camera({0, 0, 3}, {}, 0.001F, 2), lamp("classic", {9, 0, 9}, 1), floor_plane,
                 "<shape type='disk'><transform name='to_world'><translate z='2'/></transform><bsdf type='classic'>",
                 "<rgb name='diffuse' value='0'/><rgb name='reflection' value='0.5'/><rgb name='transmission' "
                 "value='0.5'/></bsdf></shape>"));
        const std::vector<InspectedRay> rays = Render(scene).inspect(0, 0);
        QCOMPARE(rays.size(), 4U);
        QCOMPARE(rays[2].role, RayRole::transmitted);
        QCOMPARE(rays[3].parent, 2);
        QVERIFY(rays[1].contributions.empty());
        VERIFY_NEAR(rays[2].contributions.at(0).light.r, 0.25F * std::sqrt(0.5F), 1e-4F);
    }

    void a_coarse_smooth_mesh_casts_no_stepped_shadow_on_itself() {
        const auto picture = [&](const char* shadows) {
            return stage.render(
                text(integrator("whitted", text("<boolean name='shadows' value='", shadows, "'/>")),
                     camera({1, 1, 5}, {}, 25, 64), lamp("classic", {50, 17, 9}, 1), stage.shape(globe(6))),
                4);
        };
        QVERIFY(mean_of(picture("true")) > 0.05F);
        VERIFY_NEAR(largest_difference(picture("true"), picture("false")), 0, 0.01F);
    }

    void any_number_of_threads_gives_the_same_bits() {
        for (const char* type : {"path", "whitted"}) {
            std::vector<Image> images;
            for (const int threads : {1, 2, 7}) {
                with_threads(threads, [&] {
                    images.push_back(Stage::render(stage.build(busy_scene()), {.samples = 40, .integrator = type}));
                });
            }
            QVERIFY(mean_of(images[0]) > 0.5F);
            QVERIFY(images[0].pixels == images[1].pixels && images[0].pixels == images[2].pixels);
        }
    }

    void a_crop_is_part_of_the_whole_image() {
        const auto scene = stage.build(busy_scene());
        const Image whole = Stage::render(scene, {.samples = 20});
        const Image part = Stage::render(scene, {.samples = 20, .crop = Region{13, 7, 22, 19}});
        for (int i = 0; i < 22 * 19; ++i) QVERIFY(part.color(i % 22, i / 22) == whole.color(13 + i % 22, 7 + i / 22));
    }

    void a_stopped_render_goes_on_to_the_same_bits() {
        const auto scene = stage.build(busy_scene());
        Render render(scene, {.samples = 100});
        std::stop_source stop;
        QVERIFY(!render.run(stop.get_token(), [&](const Progress& progress) {
            if (progress.fraction > 0.3) stop.request_stop();
        }));
        QVERIFY(render.run());
        QVERIFY(render.image().pixels == Stage::render(scene, {.samples = 100}).pixels);
        QVERIFY(render.image().pixels != Stage::render(scene, {.samples = 100, .seed = 1}).pixels);
    }

    void samples_that_overflow_are_counted_and_left_out() {
        Render render(stage.build(camera({0, 0, 2}, {}, 20, 8) + floor_plane + lamp("point", {0, 0, 0.05F}, 1e38F)),
                      {.samples = 16});
        render.run();
        QVERIFY(render.statistics().non_finite_samples > 0);
        QVERIFY(std::ranges::all_of(render.image().pixels, [](float x) { return is_finite(x); }));
    }

    void motion_blur_is_the_mean_of_stills() {
        // A quarter turn: had matrices been blended, the bar would shrink on the way.
        const auto pose = [](float t) {
            return text("<scale value='1.2 0.2 0.2'/><rotate z='1' angle='", 90 * t, "'/><translate x='", t - 0.5F,
                        "'/>");
        };
        const auto eye = [](float t) { return text("<rotate y='1' angle='180'/><translate y='", t / 2, "' z='5'/>"); };
        const auto still = [](const auto& steps, float t) {
            return text("<transform name='to_world'>", steps(t), "</transform>");
        };
        const auto moving = [](const auto& steps) {
            return text("<animation name='to_world'><transform time='0'>", steps(0.0F),
                        "</transform><transform time='2'>", steps(1.0F), "</transform></animation>");
        };
        const auto scene = [](const std::string& view, const std::string& bar) {
            return text(
                "<sensor type='perspective'><float name='shutter_close' value='2'/>", view,
                "<film type='hdrfilm'><integer name='width' value='12'/>",
                "<integer name='height' value='12'/></film></sensor>", lamp("point", {1, 2, 4}, 60),
                "<shape type='plane'><point name='point' value='0 0 -1'/><vector name='normal' value='0 0 1'/></shape>",
                bar);
        };
        using Bar = std::string (*)(const std::string&);
        for (const Bar bar : std::initializer_list<Bar>{
                 [](const std::string& at) { return text("<shape type='cube'>", at, glow(1), "</shape>"); },
                 [](const std::string& at) {
                     return text("<shape type='shapegroup' id='g'><shape type='sphere'>", glow(1),
                                 "</shape></shape><shape type='instance'><ref id='g'/>", at, "</shape>");
                 }}) {
            for (const char* type : {"path", "whitted"}) {
                constexpr int stills = 32;
                const Image blurred = stage.render(integrator(type) + scene(moving(eye), bar(moving(pose))), 512);
                Image mean_still = blurred;
                std::ranges::fill(mean_still.pixels, 0.0F);
                for (uint32_t i = 0; i < stills; ++i) {
                    const float t = (static_cast<float>(i) + 0.5F) / stills;
                    const Image image =
                        Stage::render(stage.build(integrator(type) + scene(still(eye, t), bar(still(pose, t)))),
                                      {.samples = 16, .seed = i});
                    for (std::size_t k = 0; k < image.pixels.size(); ++k)
                        mean_still.pixels[k] += image.pixels[k] / stills;
                }
                VERIFY_NEAR(largest_difference(blurred, mean_still), 0, 0.05F);
                VERIFY_NEAR(mean_of(blurred), mean_of(mean_still), 0.003F);
            }
        }
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::RenderTest)
#include "render_test.moc"
