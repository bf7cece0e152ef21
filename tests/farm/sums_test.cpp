/// Extra outputs, adaptive sampling and memory, through the library.

#include "cli/sandbox.h"

#include <lucida/render/denoise.h>
#include <lucida/render/render.h>
#include <lucida/scene/resolve.h>

#include <QTest>

#include <malloc.h>
#include <unistd.h>

#include <fstream>

using namespace lucida;
using namespace lucida::test;

namespace {

float value(const Image& image, int x, int y, const std::string& channel) {
    const auto found = std::ranges::find(image.channels, channel);
    return found == image.channels.end() ? NAN : image.at(x, y)[found - image.channels.begin()];
}

QJsonObject listed(const Image& image, const std::string& field) {
    return QJsonDocument::fromJson(image.metadata.at(field).c_str()).object();
}

double relative_squared_error(const Image& image, const Image& truth) {
    double sum = 0;
    for (std::size_t i = 0; i < truth.pixels.size(); ++i) {
        sum += square(image.pixels[i] - truth.pixels[i]) / (square(truth.pixels[i]) + 0.01F);
    }
    return sum / static_cast<double>(truth.pixels.size());
}

/// In bytes: what the heap has handed out, and what is resident, mappings included.
std::pair<double, double> memory_in_use() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return {mallinfo2().uordblks, pages * static_cast<double>(sysconf(_SC_PAGESIZE))};
}

}  // namespace

class SumsTest : public QObject {
    Q_OBJECT

    Registry registry;
    Sandbox box;
    QByteArray stage = box.read("stage.xml");

    std::shared_ptr<const Scene> load(SceneBuilder& builder, const QByteArray& xml,
                                      const Definitions& definitions = {}) {
        Document document = Document::from_text(xml.toStdString(), box.path("stage.xml"));
        return builder.build(resolve(document, definitions));
    }
    Image render(const QByteArray& xml, const RenderOptions& options) {
        SceneBuilder builder(registry);
        Render job(load(builder, xml), options);
        job.run();
        return job.image();
    }
    QByteArray edited(const char* before, const char* after) const { return QByteArray(stage).replace(before, after); }

private Q_SLOTS:
    void layers_hold_what_the_camera_sees() {
        const Image image = render(stage, {.layers = parse_layers("albedo, n:sh_normal, depth, position, uv")});
        // The middle pixel sees the unit sphere head on, from 7 away.
        const auto near = [&](const char* channel, float expected, float within) {
            QVERIFY2(std::abs(value(image, 24, 16, channel) - expected) < within, channel);
        };
        near("albedo.R", 0.8F, 1e-5F);
        near("albedo.B", 0.1F, 1e-5F);
        near("n.Z", 1, 0.01F);
        near("n.X", 0, 0.01F);
        near("depth.T", 6, 1e-4F);
        near("position.Y", 1, 1e-4F);
        near("position.Z", 1, 1e-4F);
        near("uv.V", 0, 1e-3F);
        for (const char* channel : {"albedo.G", "n.Y", "depth.T"}) QCOMPARE(value(image, 0, 0, channel), 0);

        int blended = 0;
        for (int x = 24; x < 49; ++x) {
            const float depth = value(image, x, 12, "depth.T");
            QVERIFY(depth == 0 || (depth > 6 && depth < 7));
            blended += std::abs(value(image, x, 12, "albedo.R") - 0.4F) < 0.39F ? 1 : 0;
        }
        QVERIFY(blended > 0);
        const Image plain = render(stage, {});
        for (int i = 0; i < 49 * 33; ++i) QVERIFY(image.color(i % 49, i / 49) == plain.color(i % 49, i / 49));
    }

    void ids_follow_names() {
        const RenderOptions options{.samples = 1, .layers = parse_layers("object_id,material_id")};
        const Image image = render(stage, options);
        const QJsonObject objects = listed(image, "lucida:object_ids");
        QCOMPARE(objects.keys(), QStringList({"ball", "floor.obj#1", "lamp", "marble"}));
        QCOMPARE(value(image, 24, 16, "object_id.I"), objects["ball"].toDouble());
        QCOMPARE(value(image, 24, 32, "object_id.I"), objects["floor.obj#1"].toDouble());
        QCOMPARE(value(image, 24, 16, "material_id.I"), listed(image, "lucida:material_ids")["paint"].toDouble());

        // Another shape comes first, with an equal material under another name.
        const Image more = render(edited("<bsdf type", R"(<shape type="sphere" id="a &quot;b&quot;">
            <bsdf type="diffuse" id="twin"><rgb name="reflectance" value="$red, 0.2, 0.1"/></bsdf>
            <point name="center" value="0, 0, -50"/></shape><bsdf type)"),
                                  options);
        QVERIFY(listed(more, "lucida:object_ids").contains("a \"b\""));
        for (const char* channel : {"object_id.I", "material_id.I"}) {
            QVERIFY(value(more, 24, 16, channel) == value(image, 24, 16, channel));
        }
    }

    void the_aov_integrator_names_layers() {
        const QByteArray xml = edited(R"(<integrator type="$integrator"/>)", R"(<integrator type="aov">
            <string name="aovs" value="dd.y:depth,nn:sh_normal"/><integrator type="$integrator" name="image"/></integrator>)");
        const auto layers = parse_layers("dd.y:depth,nn:normal");
        QVERIFY(render(xml, {}).pixels == render(stage, {.layers = layers}).pixels);
        QVERIFY(render(xml, {.integrator = "direct"}).pixels ==
                render(stage, {.integrator = "direct", .layers = layers}).pixels);
        QCOMPARE(render(xml, {}).channels, std::vector<std::string>({"R", "G", "B", "dd.y.T", "nn.X", "nn.Y", "nn.Z"}));
        QVERIFY_THROWS_EXCEPTION(SceneError, render(QByteArray(xml).replace(":depth", ":dept"), {}));
    }

    void variance_foretells_the_difference_between_seeds() {
        const QByteArray xml = edited("</film>", R"(<rfilter type="box"/></film>)");
        RenderOptions options{.samples = 40,
                              .size = Size{128, 96},
                              .seed = 1,
                              .sampler = "independent",
                              .layers = parse_layers("variance")};
        const Image one = render(xml, options);
        options.seed = 2;
        const Image two = render(xml, options);
        double seen = 0;
        double foretold = 0;
        for (int i = 0; i < 128 * 96; ++i) {
            seen += square(one.color(i % 128, i / 128).g - two.color(i % 128, i / 128).g);
            foretold += value(one, i % 128, i / 128, "variance.G") + value(two, i % 128, i / 128, "variance.G");
        }
        QVERIFY2(std::abs(seen / foretold - 1) < 0.2, qPrintable(QString::number(seen / foretold)));
    }

    void adaptive_sampling_reaches_its_level_with_fewer_samples() {
        RenderOptions options{.samples = 2048, .size = Size{64, 48}, .seed = 9};
        const Image truth = render(stage, options);
        options = {.samples = 4096, .size = options.size, .sampler = "independent", .noise = 0.01F};
        const Image adaptive = render(stage, options);
        const double error = relative_squared_error(adaptive, truth);
        QVERIFY2(std::abs(std::sqrt(error) / 0.01 - 1) < 0.3, qPrintable(QString::number(std::sqrt(error))));

        options.noise = 0;
        options.samples = static_cast<int>(1.3 * std::stod(adaptive.metadata.at("lucida:samples")));
        QVERIFY(error < relative_squared_error(render(stage, options), truth));
    }

    void sampling_the_filter_gives_the_same_picture() {
        Image sampled = render(stage, {.samples = 1024, .for_denoising = true});
        drop_guides(sampled);
        QVERIFY(relative_squared_error(sampled, render(stage, {.samples = 1024})) < 2e-5);
    }

    void memory_stays_flat_over_1000_scenes() {
        SceneBuilder builder(registry);
        std::pair<double, double> settled;
        for (int i = 0; i < 1100; ++i) {
            if (i == 100) settled = memory_in_use();
            const QByteArray xml = edited("\"0.3\"/>", qPrintable(QString("\"0.3%1\"/>").arg(i)));
            Render job(load(builder, xml, {{"red", std::to_string(i / 2000.0)}}),
                       {.samples = 1, .size = Size{8, 8}, .layers = parse_layers("albedo,object_id")});
            QVERIFY(job.run());
        }
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A sanitizer's allocator holds freed memory back");
#endif
        const auto [heap, resident] = memory_in_use();
        qInfo("growth: heap %.0f bytes, resident %.0f bytes", heap - settled.first, resident - settled.second);
        QVERIFY(heap - settled.first < 200e3);
        QVERIFY(resident - settled.second < 16e6);
    }
};

QTEST_GUILESS_MAIN(SumsTest)
#include "sums_test.moc"
