#include "stage.h"

#include <QTest>

namespace lucida::test {
namespace {

constexpr int side = 96;

/// A closed room, lit only by the patch that a spot light throws on its ceiling.
std::string room(bool guiding) {
    return text("<integrator type='path'><boolean name='guiding' value='", guiding ? "true" : "false",
                "'/></integrator>", camera({0, 0, 0.9F}, {0, -1, -1}, 60, side),
                "<shape type='cube'><boolean name='flip_normals' value='true'/></shape>",
                "<emitter type='spot'><transform name='to_world'><lookat origin='0 0.5 0' target='0 1 0' up='1 0 0'/>",
                "</transform><rgb name='intensity' value='20'/></emitter>");
}

/// A floor under a roof with one slit, through which a little of the sky shines.
std::string cellar(bool guiding) {
    const auto roof = [](float x) {
        return text("<shape type='rectangle'><transform name='to_world'><scale value='20'/><translate z='2' x='", x,
                    "'/></transform></shape>");
    };
    return text("<integrator type='path'><boolean name='guiding' value='", guiding ? "true" : "false",
                "'/></integrator>", camera({0, 0, 1.5F}, {}, 60, side), "<emitter type='constant'/>", roof(-20.1F),
                roof(20.1F),
                "<shape type='rectangle'><transform name='to_world'><scale value='40'/></transform></shape>");
}

double squared_difference(const Image& a, const Image& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) sum += square(a.pixels[i] - b.pixels[i]);
    return sum;
}

}  // namespace

class GuideTest : public QObject {
    Q_OBJECT

    Stage stage;

private slots:
    void guiding_lowers_the_noise_and_keeps_the_mean() {
        for (const auto scene : {room, cellar}) {
            double noise[2] = {};
            float means[2] = {};
            for (const bool guiding : {false, true}) {
                const auto built = stage.build(scene(guiding));
                const Image one = Stage::render(built, {.samples = 64, .seed = 1, .sampler = "independent"});
                const Image other = Stage::render(built, {.samples = 64, .seed = 2, .sampler = "independent"});
                noise[guiding] = squared_difference(one, other);
                means[guiding] = (mean_of(one) + mean_of(other)) / 2;
            }
            QVERIFY2(noise[1] < 0.6 * noise[0], text(noise[1], " against ", noise[0]).c_str());
            VERIFY_NEAR(means[1] / means[0], 1.0F, 0.02F);
        }
    }

    void a_guided_image_has_the_same_bits_however_it_is_rendered() {
        const auto scene = stage.build(room(true));
        const Image whole = Stage::render(scene, {.samples = 20});
        QVERIFY(whole.pixels != stage.render(room(false), 20).pixels);
        for (const int threads : {1, 5}) {
            with_threads(threads, [&] { QVERIFY(Stage::render(scene, {.samples = 20}).pixels == whole.pixels); });
        }
        const Image part = Stage::render(scene, {.samples = 20, .crop = Region{13, 7, 9, 9}});
        for (int i = 0; i < 81; ++i) QVERIFY(part.color(i % 9, i / 9) == whole.color(13 + i % 9, 7 + i / 9));

        // Stopped after the unguided passes, and just before the trials.
        Render render(scene, {.samples = 20, .hurried = true});
        std::stop_source stop;
        QVERIFY(!render.run(stop.get_token(), [&](const Progress& progress) {
            if (progress.samples >= 4) stop.request_stop();
        }));
        QVERIFY(render.run());
        QVERIFY(render.image().pixels == whole.pixels);
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::GuideTest)
#include "guide_test.moc"
