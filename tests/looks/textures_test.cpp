#include "specimen.h"

#include <lucida/texture.h>

#include <QTest>
#include <cmath>

namespace lucida::test {
namespace {

using Sample = Specimen<Texture>;

/// Grey levels 1 and 2 above 3 and 4.
Bitmap four_greys() { return {.width = 2, .height = 2, .floats = {{1}, {2}, {3}, {4}}}; }

Color color_at(Sample& texture, float u, float v) { return texture(&Texture::evaluate, {.uv = {u, v}}).color; }

}  // namespace

class TexturesTest : public QObject {
    Q_OBJECT

private slots:
    void bilinear_blends_between_pixel_centres() {
        Sample image("bitmap", {}, four_greys());
        VERIFY_NEAR(color_at(image, 0.75F, 0.25F), 2.0F, 1e-6F);
        VERIFY_NEAR(color_at(image, 0.375F, 0.5F), 2.25F, 1e-6F);
        VERIFY_NEAR(image->average, 2.5F, 1e-6F);
    }

    void wraps() {
        const std::map<std::string, std::array<float, 4>> expected{
            {"repeat", {1.25F, 1, 2, 2}}, {"mirror", {1, 2, 1, 2}}, {"clamp", {1, 2, 1, 1}}};
        constexpr std::array places{0.125F, 1.25F, -0.25F, -1.25F};
        for (const auto& [mode, values] : expected) {
            Sample image("bitmap", {{"wrap_mode", mode}}, four_greys());
            for (std::size_t i = 0; i < places.size(); ++i)
                VERIFY_NEAR(color_at(image, places[i], 0.25F), values[i], 1e-6F);
        }
    }

    void nearest_follows_to_uv() {
        const Affine swapped{.x = {0, 1, 0}, .y = {1, 0, 0}, .origin = {0.5F, 0, 0}};
        Sample image("bitmap", {{"filter_type", "nearest"}, {"to_uv", swapped}}, four_greys());
        VERIFY_NEAR(color_at(image, 0.49F, 0.01F), 2.0F, 0);
        VERIFY_NEAR(color_at(image, 0.51F, 0.51F), 3.0F, 0);
    }

    void any_coordinates_stay_inside_the_image() {
        for (const std::string filter : {"bilinear", "nearest"}) {
            for (const std::string mode : {"repeat", "mirror", "clamp"}) {
                Sample image("bitmap", {{"filter_type", filter}, {"wrap_mode", mode}}, four_greys());
                for (const float place : {std::nanf(""), infinity, -infinity, 3e38F, -1e-20F, 1.0F}) {
                    const float grey = color_at(image, place, place).r;
                    QVERIFY(grey >= 1 && grey <= 4);
                }
            }
        }
    }

    void decodes_every_srgb_byte() {
        Bitmap ramp{.width = 256, .height = 1, .is_srgb = true};
        for (uint32_t byte = 0; byte < 256; ++byte) ramp.bytes.push_back(byte * 0x010101U);
        Sample image("bitmap", {{"filter_type", "nearest"}}, ramp);
        Sample raw("bitmap", {{"filter_type", "nearest"}, {"raw", 1}}, ramp);
        for (int byte = 0; byte < 256; ++byte) {
            const float stored = static_cast<float>(byte) / 255;
            const float linear = stored <= 0.04045F ? stored / 12.92F : std::pow((stored + 0.055F) / 1.055F, 2.4F);
            const float u = (static_cast<float>(byte) + 0.5F) / 256;
            VERIFY_NEAR(color_at(image, u, 0), linear, 5e-4F);
            VERIFY_NEAR(color_at(raw, u, 0), stored, 1e-6F);
        }
    }

    void blends_linear_light_and_leaves_alpha_apart() {
        Sample image(
            "bitmap", {},
            {.width = 2, .height = 1, .has_alpha = true, .is_srgb = true, .bytes = {0x000000ffU, 0x66ff0000U}});
        const Rgba middle = image(&Texture::evaluate, {.uv = {0.5F, 0.5F}});
        VERIFY_NEAR(middle.color, (Color{0.5F, 0, 0.5F}), 1e-5F);
        VERIFY_NEAR(middle.alpha, 0.2F, 1e-6F);
        QVERIFY(image->has_alpha);
        QCOMPARE(image->aspect, 2.0F);
    }

    void one_lit_pixel_is_not_black() {
        Bitmap night{.width = 500, .height = 500, .bytes = std::vector<uint32_t>(250000)};
        night.bytes[1] = 0xffffffU;
        VERIFY_NEAR(Sample("bitmap", {}, night)->average, 4e-6F, 1e-4F);
    }

    void checkerboard_starts_with_its_first_colour() {
        Sample board("checkerboard");
        VERIFY_NEAR(color_at(board, 0.25F, 0.25F), 0.4F, 0);
        VERIFY_NEAR(color_at(board, 0.75F, 0.25F), 0.2F, 0);
        VERIFY_NEAR(color_at(board, -0.25F, 0.75F), 0.4F, 0);
    }

    void attributes_are_scaled_and_must_be_named_well() {
        Sample heat("mesh_attribute", {{"name", "face_heat"}, {"scale", 2.0F}});
        QVERIFY(heat->attribute == "face_heat");
        VERIFY_NEAR(heat(&Texture::evaluate, {.attribute = {1, 2, 3}}).color, (Color{2, 4, 6}), 0);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, Sample("mesh_attribute", {{"name", "Col"}}));
    }
};

}  // namespace lucida::test

QTEST_APPLESS_MAIN(lucida::test::TexturesTest)
#include "textures_test.moc"
