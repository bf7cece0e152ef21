/// Both devices draw the same random numbers, so their images differ only by rounding and the few paths that it turns.

#include "core/stage.h"

#include <QTest>

namespace lucida::test {
namespace {

namespace fs = std::filesystem;

const fs::path examples = fs::path(LUCIDA_SOURCE_DIR) / "scenes";
const std::string sky = "<emitter type='constant'/>";
const std::string view = camera({0, 1, 5}, {}, 40, 32, "<float name='shutter_close' value='1'/>");

std::shared_ptr<const Scene> example(const std::string& name) {
    static Registry registry;
    Document document = Document::open(examples / (name + ".xml"));
    return SceneBuilder(registry).build(resolve(document));
}

RenderOptions on_gpu(RenderOptions options) {
    options.device = Device::cuda;
    return options;
}

/// The summed difference over the summed size, in the worst channel.
float devices_differ_by(const std::shared_ptr<const Scene>& scene, RenderOptions options) {
    options.may_guide = false;
    const Image expected = Stage::render(scene, options);
    const Image found = Stage::render(scene, on_gpu(options));
    const std::size_t channels = expected.channels.size();
    float worst = mean_of(expected) > 0 ? 0 : infinity;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        float difference = 0;
        float size = 1e-3F;
        for (std::size_t i = channel; i < expected.pixels.size(); i += channels) {
            difference += found.pixels.at(i) == expected.pixels[i] ? 0 : abs(found.pixels[i] - expected.pixels[i]);
            size += is_finite(expected.pixels[i]) ? abs(expected.pixels[i]) : 0;
        }
        worst = is_finite(difference) ? max(worst, difference / size) : infinity;
    }
    return worst;
}

#define VERIFY_SAME_ON_BOTH(...) VERIFY_NEAR(devices_differ_by(__VA_ARGS__), 0.0F, 0.01F)

std::string missing_card() {
    try {
        require_device(Device::cuda);
    } catch (const DeviceError& error) {
        return error.what();
    }
    return {};
}

}  // namespace

class GpuTest : public QObject {
    Q_OBJECT

    Stage stage;
    const std::string missing = missing_card();

private slots:
    void init() {
        const bool wants_card = !QByteArray(QTest::currentTestFunction()).startsWith("without_a_card");
        if (wants_card && !missing.empty()) QSKIP(missing.c_str());
        if (!wants_card && missing.empty()) QSKIP("there is a card");
    }

    void without_a_card_a_render_is_refused_with_the_cause() {
        QVERIFY2(missing.find("CUDA") != std::string::npos, missing.c_str());
        QVERIFY_THROWS_EXCEPTION(DeviceError, Render(stage.build(sky), on_gpu({})));
    }

    void examples_match_the_cpu_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("integrator");
        for (const char* name :
             {"cone", "cornell-box", "distributed", "equirectangular", "fisheye", "fog", "heightfield", "lesson",
              "materials", "motion-blur", "noise", "parametric", "toon", "torus", "whitted"}) {
            QTest::newRow(name) << name << "";
        }
        for (const char* integrator : {"ao", "direct", "volpath", "whitted"})
            QTest::newRow(integrator + QByteArray(" materials")) << "materials" << integrator;
    }
    void examples_match_the_cpu() {
        QFETCH(const QString, name);
        QFETCH(const QString, integrator);
        VERIFY_SAME_ON_BOTH(example(name.toStdString()),
                            {.samples = 18, .size = Size{37, 26}, .integrator = integrator.toStdString()});
    }

    void a_ray_goes_on_past_more_pieces_than_one_search_lists() {
        // Each ray enters the boxes of many rings before the one that it hits.
        std::string rings;
        for (int i = 0; i < 30; ++i) {
            rings += text("<shape type='torus'><transform name='to_world'><scale value='", 1.3 - 0.04 * i,
                          "'/><translate z='", -0.1 * i, "'/></transform></shape>");
        }
        const std::string moving =
            "<shape type='instance'><ref id='group'/><animation name='to_world'><transform time='0'><translate "
            "x='1'/></transform>"
            "<transform time='1'><rotate y='1' angle='50'/></transform></animation></shape>";
        const std::string floor =
            "<shape type='plane'><point name='point' y='-1'/><vector name='normal' y='1'/></shape>";
        VERIFY_SAME_ON_BOTH(stage.build(view + sky + rings + floor), {.samples = 8});
        VERIFY_SAME_ON_BOTH(
            stage.build(view + sky + instanced(rings + stage.shape(globe(8)), "<translate x='-2'/>") + moving),
            {.samples = 8});
    }

    void an_edited_scene_shows_the_edit() {
        const auto cube_at = [](float x) {
            return text("<shape type='cube'><transform name='to_world'><translate x='", x,
                        "'/></transform></shape><shape type='sphere'/>");
        };
        VERIFY_SAME_ON_BOTH(stage.build(view + sky + cube_at(1)), {.samples = 4});
        VERIFY_SAME_ON_BOTH(stage.build(view + sky + cube_at(-1), Rebuild::edited), {.samples = 4});
    }

    void extra_outputs_crops_and_denoising_guides_match_the_cpu() {
        const auto scene = example("materials");
        VERIFY_SAME_ON_BOTH(scene, {.samples = 80,
                                    .size = Size{40, 30},
                                    .crop = Region{9, 5, 20, 13},
                                    .layers = parse_layers("albedo,normal,depth,variance,object_id")});
        VERIFY_SAME_ON_BOTH(scene, {.samples = 8, .size = Size{40, 30}, .for_denoising = true});
        VERIFY_SAME_ON_BOTH(scene, {.samples = 128, .size = Size{24, 16}, .noise = 0.05F});
    }

    void a_resumed_render_has_the_same_bits() {
        for (const char* name : {"cornell-box", "distributed", "fog"}) {
            const auto scene = example(name);
            const RenderOptions options = on_gpu({.samples = 70, .size = Size{24, 17}, .extendable = true});
            Render first(scene, options);
            first.run({Shard{}.tiles_of(first.sums()), 37});
            std::stringstream saved;
            first.sums().write(saved, Shard{}.tiles_of(first.sums()), false);
            Render second(scene, options);
            second.sums().read(saved);
            with_threads(1, [&] { second.run(); });
            QCOMPARE(largest_difference(second.image(), Stage::render(scene, options)), 0.0F);
        }
    }

    void an_outsiders_shape_and_material_run_as_they_are() {
        Registry registry({fs::path(LUCIDA_BUILD_DIR) / "tests/sdk/tutorial"});
        Document document = Document::from_text(
            "<scene version='3.0.0'>" + view + sky +
            "<shape type='ring'><bsdf type='satin'><texture type='checkerboard' name='tint'/></bsdf></shape></scene>");
        VERIFY_SAME_ON_BOTH(SceneBuilder(registry).build(resolve(document)), {.samples = 16});
    }

    void too_little_memory_is_named_and_the_card_stays_usable() {
        if (qEnvironmentVariableIsEmpty("EMULATED_CARD")) QSKIP("a real card has too much");
        std::ofstream(stage.path("vast.ppm")) << "P5 6000 6000 255\n";
        fs::resize_file(stage.path("vast.ppm"), 36'000'100);
        const std::string painted =
            "<shape type='cube'><bsdf type='diffuse'><texture type='bitmap' name='reflectance'>"
            "<string name='filename' value='vast.ppm'/></texture></bsdf></shape>";
        try {
            const Render render(stage.build(view + sky + painted), on_gpu({}));
            QFAIL("it was accepted");
        } catch (const DeviceError& error) {
            QVERIFY2(QString(error.what()).contains("too little memory"), error.what());
        }
        VERIFY_SAME_ON_BOTH(stage.build(view + sky + "<shape type='cube'/>"), {.samples = 2});
    }

    void a_plugin_without_gpu_code_is_named() {
        try {
            const Render render(stage.build(sky + "\n<shape type='implicit'/>"), on_gpu({}));
            QFAIL("it was accepted");
        } catch (const SceneError& error) {
            QVERIFY2(QString(error.what()).contains(":2: the shape \"implicit\" has no GPU code"), error.what());
        }
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::GpuTest)
#include "gpu_test.moc"
