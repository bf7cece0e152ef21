#include "pictures.h"

#include <QTest>

using namespace lucida;

namespace {

const QString panel = R"(
    <shape type='rectangle'>
        <transform name='to_world'><scale value='0.7'/><lookat origin='1, 2.6, 1' target='0,0,0' up='0,1,0'/></transform>
        <emitter type='area'><rgb name='radiance' value='9, 8, 6'/></emitter>
    </shape>)";
const QString bulb =
    "<emitter type='point'><point name='position' value='1, 2, 1'/><rgb name='intensity' value='9'/></emitter>";
const QString sun = "<emitter type='directional'><vector name='direction' value='-1, -2, -1'/></emitter>";
const QString ground = "<shape type='plane'><point name='point' y='-0.01'/><vector name='normal' y='1'/></shape>";

QString camera(const QString& type = "perspective", const QString& more = "") {
    return "<sensor type='" + type + "'>" + more +
           "<transform name='to_world'><lookat origin='0.6, 1.6, 3.6' target='0, 0.6, 0' "
           "up='0,1,0'/></transform></sensor>";
}

/// A ball in the corner of a bright floor and wall.
QString corner(const QString& material = "") {
    return R"(
        <bsdf type='diffuse' id='paint'><rgb name='reflectance' value='0.8, 0.7, 0.6'/></bsdf>
        <shape type='rectangle'><transform name='to_world'><scale value='2'/><rotate x='1' angle='-90'/></transform><ref id='paint'/></shape>
        <shape type='rectangle'><transform name='to_world'><scale value='2'/><translate y='1' z='-1'/></transform><ref id='paint'/></shape>
        <shape type='sphere'><point name='center' y='0.8'/><float name='radius' value='0.7'/>)" +
           material + "</shape>";
}

QString integrator(const QString& type, int max_depth = 6) {
    const QString photons =
        type == "sppm" ? "<integer name='photon_count' value='6000'/><float name='initial_radius' value='0.1'/>" : "";
    return QString("<integrator type='%1'><integer name='max_depth' value='%2'/>%3</integrator>")
        .arg(type)
        .arg(max_depth)
        .arg(photons);
}

Image small(const QString& body, int samples) {
    return picture(scene_of(body), {.samples = samples, .size = Size{32, 32}});
}

}  // namespace

class LightPathsTest : public QObject {
    Q_OBJECT

private slots:
    void they_agree_with_path_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("max_depth");
        const auto light = [](const char* name, const QString& xml) {
            QTest::newRow(name) << camera() + corner() + xml << 6;
        };
        light("panel", panel);
        light("globe",
              "<shape type='sphere'><point name='center' value='1, 1.5, 0.5'/><float name='radius' value='0.2'/>"
              "<emitter type='area'><rgb name='radiance' value='9'/></emitter></shape>");
        light("point", bulb);
        light("spot",
              "<emitter type='spot'><transform name='to_world'><lookat origin='1,3,2' target='0,0,0' "
              "up='0,1,0'/></transform></emitter>");
        light("sun", sun);
        light("sky", "<emitter type='constant'/>");
        light("classic", "<emitter type='classic'><point name='position' value='-1, 2, 1'/></emitter>" + panel);
        light("endless ground", sun + "<emitter type='constant'/>" + ground);
        light("all together", panel + bulb + sun + "<emitter type='constant'/>");

        const auto material = [](const char* name, const QString& xml) {
            QTest::newRow(name) << camera() + corner(xml) + panel << 6;
        };
        material("glass", "<bsdf type='dielectric'/>");
        material("frosted", "<bsdf type='roughdielectric'><float name='alpha' value='0.3'/></bsdf>");
        material("pane", "<bsdf type='thindielectric'/>");
        material("plastic", "<bsdf type='plastic'/>");
        material("mask", "<bsdf type='mask'><bsdf type='twosided'><bsdf type='diffuse'/></bsdf></bsdf>");
        material("blend", "<bsdf type='blendbsdf'><bsdf type='conductor'/><bsdf type='roughplastic'/></bsdf>");
        material("phong",
                 "<bsdf type='classic'><rgb name='specular' value='0.8'/><float name='shininess' value='3'/></bsdf>");
        material("tilted",
                 "<bsdf type='normalmap'><rgb name='normalmap' value='0.7, 0.6, 0.9'/><bsdf type='diffuse'/></bsdf>");

        const QString lens = "<float name='aperture_radius' value='0.4'/><float name='focus_distance' value='2'/>";
        QTest::newRow("lens") << camera("thinlens", lens) + corner() + panel << 6;
        QTest::newRow("clipped") << camera("perspective", "<float name='near_clip' value='3.3'/>") + corner() + panel
                                 << 6;
        for (const char* type : {"orthographic", "fisheye", "equirectangular"})
            QTest::newRow(type) << camera(type) + corner() + bulb << 6;
        const QString moving = R"(
            <shape type='cube'><animation name='to_world'>
                <transform time='0'><scale value='0.4'/><translate value='-1, 0.5, 1'/></transform>
                <transform time='1'><scale value='0.4'/><translate value='0.8, 0.5, 1.5'/></transform>
            </animation></shape>)";
        QTest::newRow("motion") << camera("perspective", "<float name='shutter_close' value='1'/>") + corner() +
                                       moving + panel
                                << 6;
        const QString coarse = R"xml(
            <shape type='parametric'>
                <string name='x' value='cos(2*pi*u) * sin(pi*v)'/><string name='z' value='sin(2*pi*u) * sin(pi*v)'/>
                <string name='y' value='cos(pi*v)'/><integer name='u_steps' value='8'/><integer name='v_steps' value='5'/>
                <transform name='to_world'><scale value='0.6'/><translate value='0.2, 0.8, 1.5'/></transform>
            </shape>)xml";
        QTest::newRow("coarse smooth mesh") << camera() + corner() + coarse + panel << 6;
        QTest::newRow("direct light only") << camera() + corner() + panel << 2;
        QTest::newRow("one bounce") << camera() + corner() + panel << 3;
        QTest::newRow("no limit") << camera() + corner() + panel << -1;
    }

    void they_agree_with_path() {
        QFETCH(const QString, body);
        QFETCH(const int, max_depth);
        const Image expected = small(integrator("path", max_depth) + body, 256);
        for (const char* type : {"bdpt", "sppm", "volpath"}) {
            const Image found = small(integrator(type, max_depth) + body, 96);
            const float brightness = relative_error(average(found), average(expected));
            const float blocks = block_error(found, expected, 8);
            QVERIFY2(brightness < 0.012F && blocks < 0.025F,
                     qPrintable(QString("%1: %2, %3").arg(type).arg(brightness).arg(blocks)));
        }
    }

    /// The light that a mirror throws on the floor is that of the lamp's image.
    void they_find_the_caustic_of_a_point_light() {
        const QString floor = R"(
            <sensor type='perspective'><transform name='to_world'><lookat origin='0, 2, 0' target='0,0,0' up='0,0,1'/></transform></sensor>
            <shape type='rectangle'><transform name='to_world'><rotate x='1' angle='-90'/></transform></shape>)";
        const QString mirror =
            "<shape type='rectangle'><transform name='to_world'><scale value='3'/><translate z='-1'/></transform>"
            "<bsdf type='conductor'/></shape>";
        const auto lamp = [](double z) {
            return QString("<emitter type='point'><point name='position' y='1' z='%1'/></emitter>").arg(z);
        };
        const Image expected = small(floor + lamp(-0.5) + lamp(-1.5), 16);
        for (const char* type : {"bdpt", "sppm"}) {
            QCOMPARE_LT(block_error(small(integrator(type) + floor + mirror + lamp(-0.5), 256), expected, 8), 0.02F);
        }
    }

    void the_error_of_sppm_falls_with_the_passes() {
        const QString body = camera() + corner("<bsdf type='dielectric'/>") + panel;
        const Image expected = small(integrator("bdpt") + body, 1024);
        const auto error = [&](int passes) {
            return block_error(small(integrator("sppm") + body, passes), expected, 1);
        };
        QCOMPARE_LT(error(16), error(2) * 0.6F);
        QCOMPARE_LT(error(128), error(16) * 0.6F);
    }

    /// The floor runs on under a box in which the camera stands. A mirror outside adds caustics.
    void photons_do_not_leak_through_walls() {
        const QString box = R"(
            <sensor type='perspective'><float name='fov' value='110'/>
                <transform name='to_world'><lookat origin='0.5, 0.3, 1' target='0.5, 0, 1' up='0,0,1'/></transform></sensor>
            <shape type='cube'><transform name='to_world'><scale value='0.35'/><translate value='0.5, 0.1, 1'/></transform>
                <bsdf type='twosided'><bsdf type='diffuse'/></bsdf></shape>)";
        QVERIFY(is_black(average(small(integrator("sppm") + box + corner("<bsdf type='conductor'/>") + panel, 16))));
    }

    /// The view holds only a slat that is narrower than the radius, and that only bounced light reaches.
    void photons_do_not_darken_edges() {
        const QString body = corner() + bulb + R"(
            <sensor type='perspective'><float name='fov' value='3'/>
                <transform name='to_world'><lookat origin='1.5, 0.6, -0.2' target='1.5, 0.6, 0.3' up='0,1,0'/></transform></sensor>
            <shape type='rectangle'><transform name='to_world'>
                <scale x='0.03' y='0.5'/><rotate y='1' angle='180'/><translate value='1.5, 0.6, 0.3'/></transform></shape>)";
        const Color expected = average(small(integrator("path") + body, 64));
        const Color found = average(small(integrator("sppm").replace("6000", "400000") + body, 8));
        QCOMPARE_LT(relative_error(found, expected), 0.06F);
    }

    /// The pane lies far closer to the floor than the radius, and only photons light the floor through it.
    void photons_count_under_glass() {
        const auto under_pane = [](double height) {
            return average(
                small(integrator("sppm") + camera() + corner() + sun +
                          QString("<shape type='cube'><transform name='to_world'><scale x='2' y='0.01' z='2'/>"
                                  "<translate y='%1'/></transform><bsdf type='dielectric'/></shape>")
                              .arg(height),
                      32),
                {0, 26, 32, 6});
        };
        QCOMPARE_LT(relative_error(under_pane(0.011), under_pane(0.07)), 0.1F);
    }

    void max_passes_stands_for_the_sample_count() {
        const auto scene = scene_of("<integrator type='sppm'><integer name='max_passes' value='3'/></integrator>");
        QCOMPARE(Render(scene).samples(), 3);
        QCOMPARE(Render(scene, {.samples = 5}).samples(), 5);
    }

    void threads_and_crops_change_nothing() {
        for (const char* type : {"bdpt", "sppm"}) {
            const auto scene =
                scene_of(integrator(type) + camera() + corner("<bsdf type='dielectric'/>") + panel + bulb);
            RenderOptions options{.samples = 4, .size = Size{100, 60}};
            const Image whole = picture(scene, options, 1);
            QVERIFY2(picture(scene, options, 3).pixels == whole.pixels, type);
            for (const Region crop : {Region{0, 0, 41, 25}, {41, 0, 59, 25}, {0, 25, 41, 35}, {41, 25, 59, 35}}) {
                options.crop = crop;
                const Image part = picture(scene, options);
                for (int k = 0; k < crop.width * crop.height; ++k) {
                    const auto [y, x] = std::div(k, crop.width);
                    QVERIFY2(part.color(x, y) == whole.color(crop.x + x, crop.y + y), type);
                }
            }
        }
    }

    void the_inspector_follows_the_camera_path() {
        for (const char* type : {"bdpt", "sppm", "volpath"}) {
            const Render render(scene_of(integrator(type) + camera() + corner() + panel), {.size = Size{32, 32}});
            const std::vector<InspectedRay> rays = render.inspect(16, 13);
            QVERIFY2(rays.size() > 1 && rays[0].role == RayRole::primary && rays[0].hit, type);
            QVERIFY2(!rays[0].contributions.empty(), type);
        }
    }

    void a_scene_without_lights_is_black() {
        for (const char* type : {"bdpt", "sppm"})
            QVERIFY(is_black(average(small(integrator(type) + camera() + corner(), 2))));
    }

    void media_are_refused_by_name() {
        for (const char* type : {"bdpt", "sppm"}) {
            const QString cause =
                refusal(integrator(type) + corner("<medium type='homogeneous' name='interior'/>") + panel);
            QVERIFY2(cause.contains(type) && cause.contains("volpath"), qPrintable(cause));
        }
    }
};

QTEST_GUILESS_MAIN(LightPathsTest)
#include "light_paths_test.moc"
