#include "scene/scene_data.h"
#include "stage.h"

#if LUCIDA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <QTest>

#include <algorithm>

namespace lucida::test {
namespace {

struct Dice {
    float number() { return unit_float(hash(++count, 7)); }
    Vec3 point() { return Vec3{number(), number(), number()} * 2 - splat(1); }
    Vec3 direction() { return uniform_sphere({number(), number()}); }
    uint32_t count = 0;
};

struct Traced {
    std::vector<Hit> hits;
    std::vector<Surface> surfaces;

    std::ptrdiff_t found() const { return std::ranges::count_if(hits, &Hit::found); }
};

Traced shoot(const Scene& scene, const std::vector<Ray>& list, bool coherent, Query query = Query::nearest) {
    Scratch scratch;
    const int count = static_cast<int>(list.size());
    const auto rays = scratch.lanes<Ray>(count);
    const auto hits = scratch.lanes<Hit>(count);
    const auto surfaces = scratch.lanes<Surface>(count);
    for (int i = 0; i < count; ++i) rays.set(i, list[i]);
    trace(scene.data().world, scratch, query, coherent, count, rays, hits);
    find_surfaces(scene.data().world, scratch, count, rays, hits, surfaces);
    Traced result;
    for (int i = 0; i < count; ++i) {
        result.hits.push_back(hits[i]);
        result.surfaces.push_back(surfaces[i]);
    }
    return result;
}

/// Small triangles, with a long sliver now and then.
Mesh soup(Dice& dice, uint32_t triangles) {
    Mesh mesh;
    const float size = 1.5F / std::cbrt(static_cast<float>(triangles));
    for (uint32_t i = 0; i < triangles; ++i) {
        const Vec3 corner = dice.point();
        mesh.vertices.insert(
            mesh.vertices.end(),
            {{corner}, {corner + dice.point() * size / 2}, {corner + dice.point() * (i % 40 == 0 ? 2 : size)}});
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return mesh;
}

std::vector<Hit> embree_hits(const Mesh& mesh, const std::vector<Ray>& rays) {
    RTCDevice device = rtcNewDevice(nullptr);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh.vertices.data(), 0,
                               sizeof(Vertex), mesh.vertices.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(Triangle), mesh.triangles.size());
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    std::vector<Hit> hits;
    for (const auto& [o, t_max, d, time] : rays) {
        RTCRayHit query{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, t_max, ~0U, 0, 0}, {}};
        query.hit.primID = query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if LUCIDA_EMBREE >= 4
        rtcIntersect1(scene, &query);
#else
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene, &context, &query);
#endif
        hits.push_back({query.ray.tfar, query.hit.primID});
    }
    rtcReleaseGeometry(geometry);
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return hits;
}

/// Scattered rays, and then bundles that are narrow enough for packets.
std::vector<Ray> random_rays(Dice& dice) {
    std::vector<Ray> rays;
    for (int i = 0; i < 20001; ++i) {
        const Vec3 along_axis = i % 2 == 0 ? Vec3{0, -1, 0} : Vec3{1, 0, 0};
        Ray ray{dice.point() * 1.3F, i % 3 == 0 ? dice.number() : infinity,
                i % 11 == 0 ? along_axis : dice.direction()};
        if (i > 10000 && i % 64 != 0) {
            const Ray& leader = rays[i - i % 64];
            const float spread = static_cast<float>(i / 64 % 4) / 10;
            ray.origin = leader.origin + dice.point() * (i / 64 % 3 == 0 ? 0 : 0.1F);
            ray.direction = normalize(leader.direction + dice.point() * spread);
        }
        rays.push_back(ray);
    }
    return rays;
}

std::string spheres(std::span<const Vec3> centers, double radius) {
    std::string shapes;
    for (int i = 0; const Vec3 center : centers) {
        shapes += ++i % 2 == 0 ? text("<shape type='sphere'><point name='center' value='", center,
                                      "'/><float name='radius' value='", radius, "'/></shape>")
                               : text("<shape type='sphere'><transform name='to_world'><scale value='", radius,
                                      "'/><translate value='", center, "'/></transform></shape>");
    }
    return shapes;
}

}  // namespace

class TraversalTest : public QObject {
    Q_OBJECT

    Stage stage;

    static void add_ways() {
        QTest::addColumn<bool>("coherent");
        QTest::addColumn<bool>("as_instance");
        QTest::newRow("interleaved") << false << false;
        QTest::newRow("packets") << true << false;
        QTest::newRow("instance") << false << true;
    }

private slots:
    void agrees_with_embree_data() { add_ways(); }
    void agrees_with_embree() {
        QFETCH(const bool, coherent);
        QFETCH(const bool, as_instance);
        for (const uint32_t triangles : {1U, 32U, 50U, 20000U}) {
            Dice dice;
            const Mesh mesh = soup(dice, triangles);
            const std::vector<Ray> rays = random_rays(dice);
            const auto scene = stage.build(as_instance ? instanced(stage.shape(mesh)) : stage.shape(mesh));
            const std::vector<Hit> expected = embree_hits(mesh, rays);
            const Traced nearest = shoot(*scene, rays, coherent);
            const Traced any = shoot(*scene, rays, coherent, Query::any);
            QVERIFY(nearest.found() > 20);
            // Rounding may decide a ray that grazes an edge either way.
            int disputed = 0;
            for (std::size_t i = 0; i < rays.size(); ++i) {
                QCOMPARE(any.hits[i].found(), nearest.hits[i].found());
                if (nearest.hits[i].primitive != expected[i].primitive) {
                    ++disputed;
                } else if (expected[i].found()) {
                    VERIFY_NEAR(nearest.hits[i].t, expected[i].t, 2e-4F);
                }
            }
            QVERIFY2(disputed <= 2, text(disputed).c_str());
        }
    }

    void finds_the_nearest_of_many_spheres_data() { add_ways(); }
    void finds_the_nearest_of_many_spheres() {
        QFETCH(const bool, coherent);
        QFETCH(const bool, as_instance);
        Dice dice;
        constexpr double radius = 0.0625;
        std::vector<Vec3> centers(300);
        std::ranges::generate(centers, [&] { return dice.point(); });
        const std::string shapes = spheres(centers, radius);
        const auto scene = stage.build(as_instance ? instanced(shapes) : shapes);
        const std::vector<Ray> rays = random_rays(dice);
        const Traced nearest = shoot(*scene, rays, coherent);
        const Traced any = shoot(*scene, rays, coherent, Query::any);
        int disputed = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            double best = HUGE_VAL;
            for (const Vec3 center : centers) {
                const double middle = dot(center - rays[i].origin, rays[i].direction);
                const double half =
                    std::sqrt(middle * middle - length_squared(center - rays[i].origin) + radius * radius);
                const double t = middle > half ? middle - half : middle + half;
                if (t > 0 && t < rays[i].t_max) best = std::min(best, t);
            }
            QCOMPARE(any.hits[i].found(), nearest.hits[i].found());
            disputed += std::abs(best - nearest.hits[i].t) > 2e-3 ? 1 : 0;
        }
        QVERIFY(nearest.found() > 2000);
        QVERIFY2(disputed <= 4, text(disputed).c_str());
    }

    /// Which of them a ray takes depends on its neighbours, and so on the crop.
    void packets_and_the_walker_give_the_same_bits() {
        Dice dice;
        std::vector<Vec3> centers(100);
        std::ranges::generate(centers, [&] { return dice.point(); });
        const auto scene = stage.build(spheres(centers, 0.07) + stage.shape(soup(dice, 300)) + stage.shape(globe(20)));
        const std::vector<Ray> rays = random_rays(dice);
        const Traced together = shoot(*scene, rays, true);
        const Traced apart = shoot(*scene, rays, false);
        QVERIFY(apart.found() > 5000);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            QCOMPARE(together.hits[i].primitive, apart.hits[i].primitive);
            QCOMPARE(bits_of(together.hits[i].t), bits_of(apart.hits[i].t));
        }
    }

    void a_tiny_tree_finds_what_a_larger_one_does() {
        Dice dice;
        std::vector<Vec3> centers(7);
        std::ranges::generate(centers, [&] { return dice.point(); });
        const std::string shapes = stage.shape(globe(3)) + "<shape type='rectangle'/>" + spheres(centers, 0.2) +
                                   spheres(std::array{Vec3{}}, 0.9);
        const auto tiny = stage.build(shapes);
        const auto larger = stage.build(shapes + spheres(std::vector(40, splat(1e4F)), 0.01));
        QVERIFY(tiny->data().world.main_tree().hierarchy.is_tiny);
        QVERIFY(!larger->data().world.main_tree().hierarchy.is_tiny);
        const std::vector<Ray> rays = random_rays(dice);
        const Traced expected = shoot(*larger, rays, false);
        const Traced nearest = shoot(*tiny, rays, false);
        const Traced any = shoot(*tiny, rays, false, Query::any);
        QVERIFY(expected.found() > 5000);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            QCOMPARE(nearest.hits[i].primitive, expected.hits[i].primitive);
            QCOMPARE(any.hits[i].found(), expected.hits[i].found());
        }
    }

    void a_triangle_is_as_far_alone_as_in_a_quad() {
        const Mesh alone{{{{-1, -1, 0.1F}}, {{1, -1, 0.3F}}, {{1, 1, 0}}}, {{0, 1, 2}}};
        Mesh folded = alone;
        folded.vertices.push_back({{-1, 1, 0.7F}});
        folded.triangles = {{3, 0, 2}, {1, 2, 0}};
        const auto pair = stage.build(stage.shape(folded));
        QCOMPARE(pair->data().world.main_tree().hierarchy.quad_count, 1U);
        Dice dice;
        const std::vector<Ray> rays = random_rays(dice);
        const Traced expected = shoot(*stage.build(stage.shape(alone)), rays, false);
        const Traced found = shoot(*pair, rays, false);
        int compared = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            QVERIFY(found.hits[i].t <= expected.hits[i].t);
            if (found.hits[i].primitive != 1) continue;
            QCOMPARE(bits_of(found.hits[i].t), bits_of(expected.hits[i].t));
            ++compared;
        }
        QVERIFY(compared > 500);
    }

    /// No plane parts the first, and the second make a tree as deep as floats allow.
    void builds_over_heaps_and_over_sizes_that_halve() {
        for (const bool halving : {false, true}) {
            Mesh mesh;
            for (uint32_t i = 0; i < 3000; ++i) {
                const float size = halving ? std::exp2(15 - static_cast<float>(i) / 100) : 1;
                mesh.vertices.insert(mesh.vertices.end(), {{{0, 0, size}}, {{size, 0, size}}, {{0, size, size}}});
                mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
            }
            const auto scene = stage.build(stage.shape(mesh));
            for (const bool coherent : {false, true}) {
                const Traced traced = shoot(*scene, {{{}, infinity, normalize({0.2F, 0.2F, 1})}}, coherent);
                QCOMPARE(traced.hits[0].primitive, halving ? 2999U : 0U);
            }
        }
    }

    void no_ray_slips_through_edges_or_vertices_data() { add_ways(); }
    void no_ray_slips_through_edges_or_vertices() {
        QFETCH(const bool, coherent);
        QFETCH(const bool, as_instance);
        for (const auto& [rings, scale, shift] :
             {std::tuple{4, 1.0F, 0.0F}, {40, 1.0F, 0.0F}, {40, 1e-3F, 0.0F}, {24, 3.0F, 5000.0F}}) {
            Dice dice;
            Mesh mesh = globe(rings);
            for (Vertex& vertex : mesh.vertices)
                vertex.position = vertex.position * (scale * (1 + dice.number() / 50)) + splat(shift);
            std::vector<Ray> rays;
            for (int i = 0; i < 60000; ++i) {
                const Triangle& triangle = mesh.triangles[(i / 3) % mesh.triangles.size()];
                const Vec3 target = lerp(mesh.vertices[triangle[i % 3]].position,
                                         mesh.vertices[triangle[(i + 1) % 3]].position, i % 2 == 0 ? 0 : dice.number());
                const Vec3 origin = splat(shift) + dice.point() * (i % 5 == 0 ? 0 : scale / 3);
                rays.push_back({origin, infinity, normalize(target - origin)});
            }
            const auto scene = stage.build(as_instance ? instanced(stage.shape(mesh)) : stage.shape(mesh));
            QCOMPARE(shoot(*scene, rays, coherent).found(), std::ssize(rays));
            QCOMPARE(shoot(*scene, rays, coherent, Query::any).found(), std::ssize(rays));
        }
    }

    void rays_clear_the_surface_that_they_leave_data() { add_ways(); }
    void rays_clear_the_surface_that_they_leave() {
        QFETCH(const bool, coherent);
        QFETCH(const bool, as_instance);
        const Mesh sliver{{{{-400, -0.01F, 0}}, {{400, -0.01F, 0}}, {{0, 0.1F, 0}}}, {{0, 1, 2}}};
        for (const auto& [scale, shift] : {std::pair{1.0F, 0.0F}, {1e-4F, 0.0F}, {1e4F, 0.0F}, {2.0F, 5000.0F}}) {
            const std::string steps = text("<rotate value='1 2 3' angle='37'/><scale value='", scale,
                                           "'/><translate value='", splat(shift), "'/>");
            const std::string placed = as_instance ? "" : "<transform name='to_world'>" + steps + "</transform>";
            for (const std::string& shape :
                 {text("<shape type='sphere'>", placed, "</shape>"),
                  text("<shape type='rectangle'>", placed, "</shape>"),
                  text("<shape type='plane'>", placed, "</shape>"), stage.shape(sliver, placed)}) {
                const auto scene = stage.build(as_instance ? instanced(shape, steps) : shape);
                Dice dice;
                std::vector<Ray> rays(20000);
                for (Ray& ray : rays) {
                    const Vec3 eye = dice.direction() * 3;
                    ray = {eye * scale + splat(shift), infinity, normalize(dice.point() / 2 - eye)};
                }
                const Traced first = shoot(*scene, rays, coherent);
                QVERIFY(first.found() > 500);
                for (std::size_t i = 0; i < rays.size(); ++i) {
                    const Surface& at = first.surfaces[i];
                    rays[i] = at.ray(face_forward(dice.direction(), face_forward(at.normal, -rays[i].direction)), 0);
                    if (!first.hits[i].found()) rays[i].t_max = 0;
                }
                QVERIFY2(shoot(*scene, rays, coherent).found() == 0, text(shape, steps).c_str());
            }
        }
    }

    void equal_distances_go_to_the_lower_primitive_data() { add_ways(); }
    void equal_distances_go_to_the_lower_primitive() {
        QFETCH(const bool, coherent);
        QFETCH(const bool, as_instance);
        Dice dice;
        const std::string once = stage.shape(soup(dice, 500));
        const auto scene = stage.build(as_instance ? instanced(once + once + once) : once + once + once);
        const Traced traced = shoot(*scene, random_rays(dice), coherent);
        QVERIFY(traced.found() > 2000);
        QVERIFY(std::ranges::all_of(traced.hits, [](const Hit& hit) { return !hit.found() || hit.primitive < 500; }));
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::TraversalTest)
#include "traversal_test.moc"
