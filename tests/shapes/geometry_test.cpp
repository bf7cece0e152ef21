#include "workbench.h"

#include <lucida/camera.h>
#include <lucida/film.h>

#include <QTemporaryFile>
#include <QTest>

#include <cmath>
#include <functional>
#include <random>

using namespace lucida;

namespace {

/// Negative inside a solid. Written apart from the plugins, in double precision.
using Field = std::function<double(double x, double y, double z)>;

struct Solid {
    const Primitive* shape = nullptr;
    Field field{};

    bool holds(Vec3 origin, Vec3 direction, double t) const {
        return field(origin.x + direction.x * t, origin.y + direction.y * t, origin.z + direction.z * t) < 0;
    }
};

double ball(double x, double y, double z) { return std::hypot(x, y, z) - 1; }
double box(double x, double y, double z) { return std::max({std::abs(x), std::abs(y), std::abs(z)}) - 1; }
double ring(double x, double y, double z, double tube) { return std::hypot(std::hypot(x, y) - 1, z) - tube; }
Affine moved(Vec3 offset, float scale = 1) { return {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, offset}; }
bool near(Vec3 a, Vec3 b, float tolerance = 1e-4F) { return length(a - b) <= tolerance; }
bool near(Vec2 a, Vec2 b, float tolerance = 1e-4F) { return near(Vec3{a.x, a.y, 0}, Vec3{b.x, b.y, 0}, tolerance); }

template <class Action>
QString refusal(Action action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return {};
}

}  // namespace

class GeometryTest : public QObject {
    Q_OBJECT

    Workbench bench;
    std::mt19937 generator{7};
    std::map<QString, Solid> solids;

    Vec2 random() {
        return {unit_float(static_cast<uint32_t>(generator())), unit_float(static_cast<uint32_t>(generator()))};
    }
    const Primitive* shape(std::string_view type, Settings settings = {}) {
        return &bench.make<Primitive>(type, std::move(settings));
    }

    const Primitive* curve(std::string_view type, const char* points, const Affine& space = {}) {
        QTemporaryFile file;
        file.open();
        file.write(points);
        file.close();
        return shape(type, {{"filename", file.fileName().toStdString()}, {"radius_space", space}});
    }

    /// How many steps of a walk along the ray are on the other side from its start, before `end`.
    static int steps_across(const Solid& solid, const Segment& ray, float begin, float end) {
        const bool inside = solid.holds(ray.origin, ray.direction, 0);
        int count = 0;
        for (int i = 0; i < 300; ++i) {
            count +=
                solid.holds(ray.origin, ray.direction, lerp(begin, end, (static_cast<float>(i) + 0.5F) / 300)) != inside
                    ? 1
                    : 0;
        }
        return count;
    }

private slots:
    void initTestCase() {
        solids["cone"] = {shape("cone"),
                          [](double x, double y, double z) { return std::max(std::hypot(x, y) + z - 1, -z); }};
        solids["frustum"] = {
            shape("cone", {{"p0", Vec3{0, -1, 0}}, {"p1", Vec3{0, 1, 0}}, {"radius", 0.2F}, {"top_radius", 1.0F}}),
            [](double x, double y, double z) { return std::max(std::hypot(x, z) - 0.6 - 0.4 * y, std::abs(y) - 1); }};
        solids["rod"] = {shape("cone", {{"top_radius", 1.0F}}), [](double x, double y, double z) {
                             return std::max(std::hypot(x, y) - 1, std::abs(z - 0.5) - 0.5);
                         }};
        for (const float tube : {0.05F, 0.4F, 1.0F}) {
            solids["torus " + QString::number(tube)] = {
                shape("torus", {{"tube_radius", tube}}),
                [tube](double x, double y, double z) { return ring(x, y, z, tube); }};
        }
        solids["implicit torus"] = {shape("implicit", {{"formula", "(x^2 + y^2 + z^2 + 0.91)^2 = 4*(x^2 + y^2)"},
                                                       {"min", splat(-1.5F)},
                                                       {"max", splat(1.5F)}}),
                                    [](double x, double y, double z) { return ring(x, y, z, 0.3); }};
        solids["implicit waves"] = {
            shape("implicit", {{"formula", "sin(4*x)*cos(4*y) + z"}}),
            [](double x, double y, double z) { return std::max(std::sin(4 * x) * std::cos(4 * y) + z, box(x, y, z)); }};
        const Shapes halves{bench.nested("sphere", {}, moved({0, 0, 1.5F}, 2)),
                            bench.nested("sphere", {}, moved({0, 0, -1.5F}, 2))};
        solids["lens"] = {shape("csg", {{"operation", 1}, {"shapes", halves}}),
                          [](double x, double y, double z) { return ball(x / 2, y / 2, (std::abs(z) + 1.5) / 2); }};
        const Shapes cutters{bench.nested("torus"), bench.nested("sphere", {}, moved({1, 1, 1})),
                             bench.nested("plane", {{"point", Vec3{0, -0.7F, 0}}})};
        const Shapes carving{bench.nested("cube"), bench.nested("csg", {{"shapes", cutters}})};
        solids["nested"] = {shape("csg", {{"operation", 2}, {"shapes", carving}}), [](double x, double y, double z) {
                                return std::max(box(x, y, z),
                                                -std::min({ring(x, y, z, 0.25), ball(x - 1, y - 1, z - 1), y + 0.7}));
                            }};
        const Shapes flush{bench.nested("cube"), bench.nested("cube", {}, moved({0.5F, 0.5F, 0.5F}, 0.5F))};
        solids["coinciding faces"] = {
            shape("csg", {{"operation", 2}, {"shapes", flush}}),
            [](double x, double y, double z) { return std::max(box(x, y, z), std::min({x, y, z})); }};
    }

    void solids_agree_with_their_definitions_data() {
        QTest::addColumn<QString>("name");
        for (const auto& entry : solids) QTest::newRow(qPrintable(entry.first)) << entry.first;
    }

    /// From inside, from nearby and from far away, along axes and askew.
    void solids_agree_with_their_definitions() {
        QFETCH(QString, name);
        const Solid& solid = solids.at(name);
        QVERIFY(solid.shape->is_solid);
        int hits = 0;
        int faults = 0;
        for (int i = 0; i < 3000; ++i) {
            const Vec3 heading =
                i % 5 == 0 ? std::array<Vec3, 3>{{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}[i % 3] : uniform_sphere(random());
            const float distance = i % 4 == 0 ? 300 : 3 * random().x;
            const Segment ray{.origin = uniform_sphere(random()) * (1.3F * random().x) - heading * distance,
                              .direction = heading * 2};
            const auto [t, point] = trace(*solid.shape, ray);
            faults +=
                steps_across(solid, ray, max(distance / 2 - 2, 0.0F), min(t - 1e-3F, distance / 2 + 2)) > 0 && t > 1e-3F
                    ? 1
                    : 0;
            if (t == infinity) continue;
            ++hits;
            QVERIFY(std::abs(length(point.normal) - 1) < 1e-4F);
            QVERIFY(near(point.position, ray.at(t), 2e-3F));
            QVERIFY(point.error < 4e-3F);
            const Bounds bounds = solid.shape->pieces[0];
            QVERIFY(max_component(max(bounds.low - point.position, point.position - bounds.high)) <= point.error);
            const bool parts = solid.holds(point.position, point.normal, -point.error) &&
                               !solid.holds(point.position, point.normal, point.error);
            faults += parts ? 0 : 1;
            const Vec3 onward = uniform_sphere(random());
            const Vec3 start = point.position + face_forward(point.normal, onward) * point.error;
            faults += trace(*solid.shape, {.origin = start, .direction = onward}).t < 1e-5F ? 1 : 0;
        }
        QVERIFY(hits > 100);
        // A hit within rounding of an edge has no one side.
        QVERIFY2(faults <= 3, qPrintable(QString::number(faults)));
    }

    void samples_are_uniform_over_the_area() {
        const auto share = [&](const Primitive* of, bool (*counts)(Vec3)) {
            int count = 0;
            for (int i = 0; i < 40000; ++i) {
                count += counts(call(*of, &Primitive::sample, AreaQuery{.random = random()}).point.position) ? 1 : 0;
            }
            return count / 40000.0;
        };
        const double side = std::sqrt(2.0) / (1 + std::sqrt(2.0));
        QVERIFY(std::abs(share(shape("cone"), [](Vec3 p) { return p.z > 0.5F; }) - side / 4) < 0.01);
        QVERIFY(std::abs(share(shape("cone"), [](Vec3 p) { return p.z == 0 && length(p) < 0.5F; }) - (1 - side) / 4) <
                0.01);
        QVERIFY(std::abs(share(shape("torus"), [](Vec3 p) { return std::hypot(p.x, p.y) > 1; }) - (0.5 + 0.25 / pi)) <
                0.01);
        QVERIFY(std::abs(share(shape("disk"), [](Vec3 p) { return length(p) < 0.5F; }) - 0.25) < 0.01);
    }

    /// The figures are Mitsuba 3.8's.
    void uv_is_mitsubas() {
        const auto uv = [](const Primitive* of, Vec3 origin, Vec3 direction) {
            return trace(*of, {.origin = origin, .direction = direction}).point.uv;
        };
        QVERIFY(near(uv(shape("disk"), {0.2F, 0.6F, 1}, {0, 0, -1}), {0.632456F, 0.198792F}));
        const Primitive* tube = shape("cylinder", {{"p1", Vec3{1, 2, -0.3F}}, {"radius", 0.5F}});
        QVERIFY(near(uv(tube, {3, 0.6F, 0.1F}, {-1, 0, 0}), {0.00191042F, 0.387616F}));
        const Primitive* cube = shape("csg", {{"shapes", Shapes{bench.nested("cube")}}});
        QVERIFY(near(uv(cube, {3, 0.4F, 0.6F}, {-1, 0, 0}), {0.7F, 0.2F}));
        QVERIFY(near(uv(cube, {0.2F, -3, 0.6F}, {0, 1, 0}), {0.8F, 0.6F}));
        QVERIFY(near(uv(cube, {0.2F, 0.4F, -3}, {0, 0, 1}), {0.3F, 0.6F}));
    }

    void curves_are_mitsubas() {
        const char* points =
            "0 0 0 .1\n1 0 0 .3\n2 0 0 .2\n3 0 0 .2\n4 0 0 .2\n\n0 5 0 .1\n1 5 0 .3\n2 5 0 .2\n3 5 0 .2\n";
        const Segment down{.origin = {1.5F, 0.1F, 3}, .direction = {0, 0, -1}};
        const Segment along{.origin = {-3, 0.01F, 0}, .direction = {1, 0, 0}};
        const Primitive& linear = *curve("linearcurve", points);
        QVERIFY(near(trace(linear, down).point.position, {1.5F, 0.1F, 0.230502F}));
        QVERIFY(near(trace(linear, down).point.normal, {0.1F, 0.396F, 0.912789F}));
        QVERIFY(near(trace(linear, along).point.position, {-0.0994987F, 0.01F, 0}));
        const Primitive& spline = *curve("bsplinecurve", points);
        QVERIFY(near(trace(spline, down).point.position, {1.5F, 0.1F, 0.224575F}, 0.005F));
        QVERIFY(near(trace(spline, down).point.normal, {0.0499376F, 0.406272F, 0.912387F}, 0.02F));
        QVERIFY(near(trace(spline, down).point.uv, {0.183326F, 0.166667F}, 0.01F));
    }

    void curve_radii_are_spared_from_scaling() {
        const Primitive& hair = *curve("linearcurve", "0 0 0 1\n1 0 0 1\n", moved({}, 4));
        QCOMPARE(hair.pieces.at(0).high.y, 0.25F);
    }

    void a_long_thin_hair_keeps_its_width() {
        const Primitive& hair = *curve("linearcurve", "0 0 0 1e-4\n3 0 4 1e-4\n");
        const auto hits = [&](float y) {
            return trace(hair, {.origin = {50, y, 0.4F}, .direction = {-1, 0, 0}}).t < infinity;
        };
        QVERIFY(hits(0.98e-4F));
        QVERIFY(!hits(1.02e-4F));
    }

    void a_parametric_sphere_is_closed_and_round() {
        const Mesh& mesh =
            shape("parametric",
                  {{"x", "sin(pi*u) * cos(2*pi*v)"}, {"y", "sin(pi*u) * sin(2*pi*v)"}, {"z", "cos(pi*u)"}})
                ->mesh;
        for (const Vertex& vertex : mesh.vertices) QVERIFY(near(vertex.normal, vertex.position, 0.01F));
        for (int i = 0; i <= 128; ++i) QVERIFY(mesh.vertices[i].position == mesh.vertices[128 * 129 + i].position);
    }

    void heightfields_follow_their_formula_or_image() {
        for (const Vertex& v :
             shape("heightfield", {{"formula", "r = sqrt(x^2 + y^2); sin(r) / r"}, {"scale", 2.0F}})->mesh.vertices) {
            const float r = std::hypot(v.position.x, v.position.y);
            QVERIFY(std::abs(v.position.z - (r > 0 ? 2 * std::sin(r) / r : 2)) < 1e-4F && v.normal.z > 0);
        }
        bench.image = {
            .width = 2, .height = 2, .is_srgb = true, .bytes = {0xff333333, 0xff000000, 0xff000000, 0xffffffff}};
        const Mesh& mesh = shape("heightfield", {{"filename", "hills.png"}})->mesh;
        QVERIFY(near(mesh.vertices[0].position, {-1, 1, 0.2F}) && near(mesh.vertices[3].position, {1, -1, 1}));
    }

    void bad_settings_are_refused() {
        QVERIFY(refusal([&] {
                    Ref<Shape> twice = bench.nested("sphere");
                    for (int level = 0; level < 60; ++level)
                        twice = bench.nested("csg", {{"shapes", Shapes{twice, twice}}});
                }).contains("limit"));
        QVERIFY(refusal([&] { shape("csg", {{"shapes", Shapes{bench.nested("rectangle")}}}); }).contains("closed"));
        QVERIFY(
            refusal([&] { shape("parametric", {{"y", "1 / u"}}); }).startsWith("y: the formula has no finite value"));
        QVERIFY(refusal([&] { shape("heightfield", {{"formula", "1 / x"}}); }).contains("no finite value"));
        QVERIFY(refusal([&] { shape("plane", {{"normal", Vec3{}}}); }).startsWith("normal"));
        QVERIFY(refusal([&] { bench.make<Camera>("perspective", {{"focal_length", "wide"}}); }).contains("50mm"));
        QVERIFY(refusal([&] {
                    bench.make<Film>("hdrfilm", {{"crop_offset_x", 700}, {"crop_width", 100}});
                }).contains("768"));
    }

    void cameras_connect_where_they_look_data() {
        QTest::addColumn<QByteArray>("type");
        for (const char* type : {"perspective", "thinlens", "fisheye", "equirectangular"})
            QTest::newRow(type) << QByteArray(type);
    }

    void cameras_connect_where_they_look() {
        QFETCH(QByteArray, type);
        const Settings lens{{"aperture_radius", 0.3F}, {"focus_distance", 2.0F}, {"principal_point_offset_x", 0.1F}};
        const auto& camera = bench.make<Camera>(type.data(), type == "thinlens" ? lens : Settings{});
        for (int i = 0; i < 100; ++i) {
            const FilmPoint at{Vec2{0.35F, 0.2F} + Vec2{0.3F * random().x, 0.6F * random().y}, random()};
            const auto heading = [&](Vec2 shift) {
                return normalize(call(camera, &Camera::rays, FilmPoint{at.film + shift, at.lens}).direction);
            };
            const Vec3 origin = call(camera, &Camera::rays, at).origin;
            const CameraConnection back =
                call(camera, &Camera::connect, ConnectionQuery{origin + heading({}) * 5, at.lens});
            QVERIFY(near(back.film, at.film) && near(back.lens_point, origin));
            constexpr float step = 1e-3F;
            const float solid_angle =
                length(cross(heading({step, 0}) - heading({-step, 0}), heading({0, step}) - heading({0, -step})));
            QVERIFY(std::abs(back.pdf * solid_angle / square(2 * step) - 1) < 0.01F);
            QVERIFY(heading({0.01F, 0}).x < heading({}).x && heading({0, 0.01F}).y < heading({}).y);
        }
    }

    /// Relative to the middle; the figures are Mitsuba 3.8's.
    void filters_are_mitsubas() {
        const std::map<std::string_view, std::array<float, 2>> expected{{"box", {1, 0}},
                                                                        {"tent", {0.7F, 0}},
                                                                        {"gaussian", {0.8357F, 0.0108F}},
                                                                        {"mitchell", {0.8329F, -0.0391F}},
                                                                        {"catmullrom", {0.8155F, -0.0625F}},
                                                                        {"lanczos", {0.8443F, -0.1351F}}};
        for (const auto& entry : expected) {
            const auto& filter = bench.make<Filter>(entry.first);
            const auto weight = [&](float x) {
                return call(filter, &Filter::weights, x) / call(filter, &Filter::weights, 0.0F);
            };
            QVERIFY2(near(Vec2{weight(0.3F), weight(-1.5F)}, {entry.second[0], entry.second[1]}, 1e-3F),
                     entry.first.data());
        }
    }
};

QTEST_APPLESS_MAIN(GeometryTest)
#include "geometry_test.moc"
