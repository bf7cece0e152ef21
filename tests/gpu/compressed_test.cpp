/// The GPU's tree and its walk, run on the CPU.

#include "scene/scene_data.h"
#include "trace/compressed_walk.h"
// After those, since Qt makes a macro of `slots`.
#include "core/stage.h"

#include <QTest>

#include <set>

namespace lucida::test {
namespace {

Vec3 random_direction(uint32_t seed) { return uniform_sphere({unit_float(hash(seed, 1)), unit_float(hash(seed, 2))}); }

/// The nearest triangle; `items` gets those whose boxes the ray enters.
Hit walk_through(const CompressedTree& tree, const Ray& ray, std::set<uint32_t>* items = nullptr) {
    TreeWalk walk;
    walk.tree = {tree.nodes.data(), tree.leaves.data()};
    walk.aim(ray.origin, ray.direction);
    std::vector<Siblings> stack(CompressedTree::deepest);
    stack[0] = Siblings::root_of(walk.tree);
    Hit best = first_guess(ray, true);
    for (int depth = 1; depth > 0 || walk.nodes.any();) {
        if (!walk.nodes.any()) walk.nodes = stack[--depth];
        walk.visit_node(stack.data(), depth, best.t);
        while (walk.leaves.any()) {
            const Quad leaf = walk.next_leaf();
            if (leaf.is_item != 0 && items != nullptr) items->insert(leaf.id);
            if (leaf.is_item == 0) walk.test(leaf, 0, best);
        }
    }
    return best;
}

Hit trace_one(const World& world, const Ray& ray) {
    static Scratch scratch;
    Block<Ray> rays;
    Block<Hit> hits;
    rays.lanes().set(0, ray);
    trace(world, scratch, Query::nearest, false, 1, rays.lanes(), hits.lanes());
    return hits.lanes()[0];
}

}  // namespace

class CompressedTest : public QObject {
    Q_OBJECT

    Stage stage;

private slots:
    void finds_what_the_cpu_finds() {
        std::string shapes;
        for (uint32_t i = 0; i < 40; ++i) {
            const std::string place = text("<transform name='to_world'><scale x='0.4' y='0.1' z='", 0.01 * i * i + 0.01,
                                           "'/><rotate y='1' angle='", 37 * i, "'/><translate value='",
                                           random_direction(i), "'/></transform>");
            shapes += i % 4 == 0 ? "<shape type='cube'>" + place + "</shape>" : stage.shape(globe(12), place);
        }
        const auto scene = stage.build(shapes);
        const World& world = scene->data().world;
        const CompressedTree tree = compress(world.main_tree().hierarchy);
        int found = 0;
        int disputed = 0;
        for (uint32_t i = 0; i < 20000; ++i) {
            const Ray ray{random_direction(~i) * 1.2F, i % 3 == 0 ? 0.5F : infinity,
                          i % 7 == 0 ? Vec3{0, -1, 0} : random_direction(i)};
            const Hit expected = trace_one(world, ray);
            const Hit hit = walk_through(tree, ray);
            found += hit.found() ? 1 : 0;
            disputed += hit.primitive != expected.primitive ? 1 : 0;
            if (hit.found() && hit.primitive == expected.primitive) VERIFY_NEAR(hit.t, expected.t, 1e-4F);
        }
        QVERIFY(found > 5000);
        // Rounding may decide a ray that grazes an edge either way.
        QVERIFY2(disputed <= 2, text(disputed).c_str());
    }

    void lets_no_ray_through_an_edge_or_a_corner() {
        for (const auto& [size, offset] : {std::pair{1.0F, 0.0F}, {1e-4F, 0.0F}, {1e5F, 0.0F}, {1.0F, 1000.0F}}) {
            Mesh mesh = globe(40);
            for (Vertex& vertex : mesh.vertices) vertex.position = vertex.position * size + splat(offset);
            const auto scene = stage.build(stage.shape(mesh));
            const CompressedTree tree = compress(scene->data().world.main_tree().hierarchy);
            for (uint32_t seed = 0; const Triangle& triangle : mesh.triangles) {
                for (const float along : {0.0F, 0.5F, 0.3F}) {
                    const Vec3 from = random_direction(++seed) * (size / 2) + splat(offset);
                    const Vec3 to =
                        lerp(mesh.vertices[triangle[0]].position, mesh.vertices[triangle[1]].position, along);
                    QVERIFY(walk_through(tree, {from, infinity, normalize(to - from)}).found());
                }
            }
        }
    }

    void reaches_every_piece_that_a_ray_hits() {
        std::string shapes;
        for (uint32_t i = 0; i < 300; ++i) {
            shapes += text("<shape type='sphere'><point name='center' value='", random_direction(i),
                           "'/><float name='radius' value='0.08'/></shape>");
        }
        const auto scene = stage.build(shapes);
        const World& world = scene->data().world;
        const CompressedTree tree = compress(world.main_tree().hierarchy);
        std::size_t listed = 0;
        for (uint32_t i = 0; i < 2000; ++i) {
            const Ray ray{{}, infinity, random_direction(~i)};
            std::set<uint32_t> items;
            walk_through(tree, ray, &items);
            const Hit expected = trace_one(world, ray);
            QVERIFY(!expected.found() || items.contains(expected.primitive));
            listed += items.size();
        }
        QVERIFY2(listed > 500 && listed < 4000, text(listed).c_str());
    }

    void leaves_out_what_an_edit_has_hidden() {
        const std::string other =
            "<shape type='cube'><transform name='to_world'><translate x='5'/></transform></shape>";
        const auto whole = stage.build(other + "<shape type='cube'/>");
        const auto edited = stage.build(other, Rebuild::edited);
        const Ray ray{{-5, 0, 0}, infinity, {1, 0, 0}};
        QCOMPARE(walk_through(compress(whole->data().world.main_tree().hierarchy), ray).t, 4.0F);
        QCOMPARE(walk_through(compress(edited->data().world.main_tree().hierarchy), ray).t, 9.0F);
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::CompressedTest)
#include "compressed_test.moc"
