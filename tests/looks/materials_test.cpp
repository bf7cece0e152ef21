#include "specimen.h"

#include <lucida/material.h>

#include <QTest>

namespace lucida::test {
namespace {

using Sample = Specimen<Material>;

constexpr Vec3 up{0, 0, 1};
constexpr Vec3 at_60{0.8660254F, 0, 0.5F};
constexpr Vec3 view{0.6F, 0, 0.8F};
constexpr Vec3 light{-0.48F, 0.36F, 0.8F};
constexpr Vec3 backlight{-0.48F, 0.36F, -0.8F};
constexpr Color orange{0.8F, 0.5F, 0.2F};

Color value(Sample material, Vec3 wo, Vec3 wi) { return material(&Material::evaluate, {wo, wi}).value; }
SpecularRays rays(Sample material, Vec3 wo) { return material(&Material::specular_rays, wo); }

Settings with(Settings first, const Settings& more) {
    first.insert(more.begin(), more.end());
    return first;
}

const Settings glass{{"int_ior", 1.5F}, {"ext_ior", "vacuum"}};
const Settings every_layer{{"base_color", orange},    {"metallic", 0.4F}, {"spec_tint", 0.5F},   {"sheen", 0.6F},
                           {"sheen_tint", 0.3F},      {"flatness", 0.4F}, {"anisotropic", 0.5F}, {"clearcoat", 0.8F},
                           {"clearcoat_gloss", 0.6F}, {"specular", 0.7F}};
const Settings leaf{{"base_color", orange}, {"diff_trans", 0.8F}, {"spec_trans", 0.3F}};

}  // namespace

class MaterialsTest : public QObject {
    Q_OBJECT

private slots:
    void phong_on_both_sides() {
        // n.l = 0.8 and r.v = 0.928, whose tenth power is 0.473674.
        const Settings phong{{"diffuse", orange}, {"specular", Color(0.3F)}, {"shininess", 10.0F}};
        const Color expected = (orange * 0.8F + 0.3F * 0.473674F) / pi;
        VERIFY_NEAR(value(Sample("classic", phong), view, light), expected, 1e-4F);
        VERIFY_NEAR(value(Sample("classic", phong), -view, -light), expected, 1e-4F);
        QVERIFY(is_black(value(Sample("classic", phong), view, backlight)));
    }

    void classic_refracts_by_snell_and_reflects_totally() {
        const Settings clear{{"reflection", Color(0.1F)}, {"transmission", Color(0.7F)}};
        // sin 60 / 1.5 = 0.57735.
        const SpecularRays entering = rays(Sample("classic", clear), at_60);
        VERIFY_NEAR(entering.transmitted.wi, (Vec3{-0.57735F, 0, -0.816497F}), 1e-5F);
        VERIFY_NEAR(entering.transmitted.weight, 0.7F, 1e-6F);
        QCOMPARE(entering.transmitted.eta, 1.0F);
        const SpecularRays trapped = rays(Sample("classic", clear), -at_60);
        VERIFY_NEAR(trapped.reflected.weight, 0.8F, 1e-6F);
        QVERIFY(is_black(trapped.transmitted.weight));
    }

    void lobes_are_only_those_in_use() {
        QCOMPARE(Sample("classic")->lobes, Lobe::diffuse);
        QCOMPARE(Sample("classic", {{"diffuse", Color(0)}, {"reflection", Color(1)}})->lobes, Lobe::specular);
        QCOMPARE(Sample("principled", {{"metallic", 1.0F}})->lobes, Lobe::glossy);
        QCOMPARE(Sample("principledthin")->lobes, Lobe::diffuse);
    }

    void glass_follows_fresnel() {
        VERIFY_NEAR(rays(Sample("dielectric", glass), up).reflected.weight, 0.04F, 1e-5F);
        // At 60 degrees the two polarisations reflect 0.176571 and 0.001802.
        const SpecularRays entering = rays(Sample("dielectric", glass), at_60);
        VERIFY_NEAR(entering.reflected.weight, 0.0891867F, 1e-4F);
        VERIFY_NEAR(entering.transmitted.weight, 0.9108133F, 1e-5F);
        QCOMPARE(entering.transmitted.eta, 1.5F);
        const SpecularRays leaving = rays(Sample("dielectric", glass), entering.transmitted.wi);
        VERIFY_NEAR(leaving.transmitted.wi, at_60, 1e-5F);
        VERIFY_NEAR(leaving.reflected.weight, 0.0891867F, 1e-4F);
        VERIFY_NEAR(rays(Sample("dielectric", glass), -at_60).reflected.weight, 1.0F, 1e-6F);
    }

    void a_pane_sums_its_inner_bounces() {
        // T^2 / (1 - R^2) with R = 0.04.
        VERIFY_NEAR(Sample("thindielectric", glass)(&Material::pass_through, up), 0.923077F, 1e-5F);
        VERIFY_NEAR(rays(Sample("thindielectric", glass), -at_60).transmitted.wi, at_60, 1e-6F);
    }

    void metal_follows_fresnel() {
        VERIFY_NEAR(rays(Sample("conductor"), at_60).reflected.weight, 1.0F, 1e-6F);
        // Fresnel's equations in complex numbers, for 0.2 + 3.9i.
        const Settings metal{{"eta", Color(0.2F)}, {"k", Color(3.9F)}};
        VERIFY_NEAR(rays(Sample("conductor", metal), up).reflected.weight, 15.85F / 16.65F, 1e-5F);
        VERIFY_NEAR(rays(Sample("conductor", metal), at_60).reflected.weight, 0.945882F, 1e-5F);
        VERIFY_NEAR(rays(Sample("conductor", {{"material", "Au"}}), up).reflected.weight,
                    (Color{0.967F, 0.802F, 0.324F}), 2e-3F);
    }

    void facets_follow_their_distributions() {
        // In the mirror direction D = 1 / (pi alpha^2). GGX's G1 at 60 degrees is 2 / (1 + sqrt(1 + 3 alpha^2)).
        VERIFY_NEAR(value(Sample("roughconductor", {{"alpha", 0.5F}}), up, up), 1 / pi, 1e-5F);
        const Settings ggx{{"distribution", "ggx"}, {"alpha", 0.5F}};
        VERIFY_NEAR(value(Sample("roughconductor", ggx), at_60, {-at_60.x, 0, at_60.z}), 2 / pi * square(0.861002F),
                    1e-5F);
        VERIFY_NEAR(value(Sample("roughconductor", {{"alpha_u", 0.1F}, {"alpha_v", 0.5F}}), up, up), 5 / pi, 1e-5F);
    }

    void plastic_traps_light_under_its_coat() {
        // Glass of index 1.5 returns 0.5963 of diffuse light from within.
        VERIFY_NEAR(value(Sample("plastic", glass), up, up), 0.5F * 0.96F * 0.96F / (2.25F * 0.4037F * pi), 1e-3F);
        VERIFY_NEAR(value(Sample("plastic", with(glass, {{"nonlinear", 1}})), up, up),
                    0.5F * 0.96F * 0.96F / (2.25F * 0.70185F * pi), 1e-3F);
    }

    void no_roughness_is_the_smooth_material() {
        for (const std::string type : {"conductor", "dielectric", "plastic"}) {
            Sample smooth(type);
            Sample rough("rough" + type, {{"alpha", 0.0F}});
            QCOMPARE(rough->lobes, smooth->lobes);
            for (const float choice : {0.01F, 0.9F}) {
                const BounceQuery query{view, {{0.3F, 0.6F}, choice}};
                VERIFY_NEAR(rough(&Material::sample, query).wi, smooth(&Material::sample, query).wi, 1e-6F);
                VERIFY_NEAR(rough(&Material::sample, query).weight, smooth(&Material::sample, query).weight, 1e-6F);
            }
        }
    }

    /// The expected values are Mitsuba 3.8's, without its scaling of radiance.
    void layered_materials_mean_what_they_do_in_mitsuba() {
        const Settings paint{{"diffuse_reflectance", orange}};
        const Settings wet = with(paint, {{"distribution", "ggx"}, {"alpha", 0.25F}, {"nonlinear", 1}});
        const Settings amber{{"base_color", orange}, {"spec_trans", 0.8F}, {"eta", 1.4F}};
        VERIFY_NEAR(value(Sample("roughplastic", paint), view, light), (Color{0.199375F, 0.125233F, 0.051092F}), 0.01F);
        VERIFY_NEAR(value(Sample("roughplastic", wet), view, light), (Color{0.147343F, 0.086F, 0.042601F}), 0.01F);
        VERIFY_NEAR(value(Sample("pplastic", {{"alpha", 0.3F}}), view, light), 0.144164F, 1e-4F);
        VERIFY_NEAR(value(Sample("principled", every_layer), view, light), (Color{0.215802F, 0.138857F, 0.061913F}),
                    1e-4F);
        VERIFY_NEAR(value(Sample("principled", amber), view, backlight), (Color{0.063629F, 0.050303F, 0.031815F}),
                    1e-4F);
        VERIFY_NEAR(value(Sample("principledthin", leaf), view, light), (Color{0.091798F, 0.059709F, 0.02762F}), 1e-4F);
        VERIFY_NEAR(value(Sample("principledthin", leaf), view, backlight), (Color{0.113062F, 0.070664F, 0.028265F}),
                    1e-4F);
    }

    void principled_materials_are_reciprocal() {
        const auto both_ways = [](Sample material, Vec3 a, Vec3 b) {
            VERIFY_NEAR(material(&Material::evaluate, {a, b}).value / abs(b.z),
                        material(&Material::evaluate, {b, a}).value / abs(a.z), 1e-4F);
        };
        both_ways(Sample("principled", every_layer), at_60, light);
        both_ways(Sample("principledthin", leaf), at_60, light);
        both_ways(Sample("principledthin", leaf), at_60, backlight);
    }

    void wrappers_choose_by_weight_and_keep_the_rest_of_the_number() {
        Sample blend("blendbsdf", {{"first", 7}, {"second", 9}, {"weight", 0.25F}});
        QCOMPARE(blend(&Material::choose, {.random = 0.125F}).material.id, ObjectId{9});
        QCOMPARE(blend(&Material::choose, {.random = 0.125F}).random, 0.5F);
        QCOMPARE(blend(&Material::choose, {.random = 0.625F}).material.id, ObjectId{7});
        QCOMPARE(blend(&Material::choose, {.random = 0.625F}).random, 0.5F);
        QVERIFY(!Sample("mask", {{"material", 7}, {"opacity", 0.0F}})(&Material::choose, {.random = 0}).material);
        QVERIFY(
            Sample("mask", {{"material", 7}, {"opacity", 1.0F}})(&Material::choose, {.random = below_one}).material);
    }

    void maps_tilt_the_normal() {
        // A rise of 1.5 over a run of 2, at any scale and with mirrored uv.
        for (const float size : {1e-12F, 1.0F, 1e12F}) {
            Sample bump("bumpmap", {{"height", Vec2{3, 0}}, {"scale", 0.5F * size}});
            VERIFY_NEAR(bump(&Material::choose, {up, {2 * size, 0, 0}, {0, -size, 0}}).normal, (Vec3{-0.6F, 0, 0.8F}),
                        1e-5F);
        }
        VERIFY_NEAR(Sample("bumpmap", {{"height", Vec2{3, 0}}})(&Material::choose, {.wo = up}).normal, up, 0);

        const Settings leaning{{"normalmap", Color{0.1F, 0.5F, 0.8F}}};
        VERIFY_NEAR(Sample("normalmap", leaning)(&Material::choose, {.wo = up}).normal, (Vec3{-0.8F, 0, 0.6F}), 1e-5F);
        VERIFY_NEAR(Sample("normalmap", leaning)(&Material::choose, {.wo = at_60}).normal, (Vec3{0.8F, 0, 0.6F}),
                    1e-5F);
    }
};

}  // namespace lucida::test

QTEST_APPLESS_MAIN(lucida::test::MaterialsTest)
#include "materials_test.moc"
