#include "../../plugins/volumes/vol_file.h"
#include "pictures.h"

#include <QTemporaryDir>
#include <QTest>

#include <fstream>

using namespace lucida;

namespace {

/// Sees a narrow beam along -z, through the origin.
const QString probe = R"(
    <sensor type='orthographic'>
        <transform name='to_world'><scale x='0.001' y='0.001'/><lookat origin='0,0,5' target='0,0,0' up='0,1,0'/></transform>
        <film type='hdrfilm'><rfilter type='box'/></film>
    </sensor>)";
const QString white_sky = "<emitter type='constant'/>";

QString volpath(int max_depth = -1) {
    return QString("<integrator type='volpath'><integer name='max_depth' value='%1'/></integrator>").arg(max_depth);
}

/// From -1 to 1.
QString cube_of(const QString& medium, const QString& surface = "<bsdf type='null'/>") {
    return "<shape type='cube'>" + surface + "<medium type='heterogeneous' name='interior'>" + medium +
           "</medium></shape>";
}

Color seen(const QString& body, int samples = 512) {
    return average(picture(scene_of(probe + body), {.samples = samples, .size = Size{16, 16}}));
}

Color beer(Color depth) { return {std::exp(-depth.r), std::exp(-depth.g), std::exp(-depth.b)}; }

VolHeader header_of(int x, int y, int z, int channels = 1) {
    return {.magic = {'V', 'O', 'L', 3}, .size = {x, y, z}, .channels = channels, .box = {splat(-1), splat(1)}};
}

}  // namespace

class MediaTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder;
    int files = 0;

    template <class Value = float>
    QString grid(const char* name, const VolHeader& header, const std::vector<Value>& values,
                 const QString& more = "") {
        const QString path = folder.filePath(QString("%1.vol").arg(++files));
        std::ofstream file(path.toStdString(), std::ios::binary);
        file.write(reinterpret_cast<const char*>(&header), sizeof header);
        file.write(reinterpret_cast<const char*>(values.data()),
                   static_cast<std::streamsize>(values.size() * sizeof(Value)));
        return QString(
                   "<volume type='gridvolume' name='%1'><string name='filename' value='%2'/>"
                   "<boolean name='use_grid_bbox' value='true'/>%3</volume>")
            .arg(name, path, more);
    }

private slots:
    void absorption_follows_beers_law() {
        const auto through = [](const QString& sigma_t) {
            return seen(volpath() + white_sky + cube_of("<float name='albedo' value='0'/>" + sigma_t));
        };
        const Color colored{0.1F, 0.4F, 0.9F};
        QVERIFY(relative_error(through("<rgb name='sigma_t' value='0.1, 0.4, 0.9'/>"), beer(colored * 2)) < 0.02F);
        QVERIFY(
            relative_error(
                through("<volume type='constvolume' name='sigma_t'><rgb name='value' value='0.1, 0.4, 0.9'/></volume>"),
                beer(colored * 2)) < 0.02F);
        QVERIFY(relative_error(through(grid("sigma_t", header_of(1, 1, 2, 3), {0.2F, 0.1F, 0.9F, 0, 0.7F, 0.9F})),
                               beer(colored * 2)) < 0.02F);
        // The medium ends with its grid, though the shape goes on.
        QVERIFY(relative_error(through(grid("sigma_t", header_of(1, 1, 1), {1},
                                            "<transform name='to_world'><scale value='0.25'/></transform>")),
                               beer(0.5F)) < 0.02F);
        VolHeader bytes = header_of(1, 1, 2);
        bytes.encoding = VolHeader::Encoding::bytes;
        QVERIFY(relative_error(through(grid<unsigned char>("sigma_t", bytes, {255, 51})), beer(1.2F)) < 0.02F);
    }

    void a_white_medium_vanishes_in_a_furnace_data() {
        QTest::addColumn<QString>("medium");
        QTest::addColumn<QString>("surface");
        const QString null = "<bsdf type='null'/>";
        const QString colored = "<rgb name='sigma_t' value='0, 1, 4'/>";
        const QString lumpy = grid("sigma_t", header_of(2, 1, 2, 3), {0, 1, 2, 3, 0, 1, 2, 2, 0, 1, 3, 2});
        QTest::newRow("colored") << colored << null;
        QTest::newRow("isotropic") << colored + "<phase type='isotropic'/>" << null;
        QTest::newRow("forward") << colored + "<phase type='hg'><float name='g' value='0.7'/></phase>" << null;
        QTest::newRow("backward") << lumpy + "<phase type='hg'><float name='g' value='-0.4'/></phase>" << null;
        QTest::newRow("in glass") << lumpy << "<bsdf type='dielectric'/>";
    }

    void a_white_medium_vanishes_in_a_furnace() {
        QFETCH(const QString, medium);
        QFETCH(const QString, surface);
        const Color found = seen(volpath() + white_sky + cube_of("<float name='albedo' value='1'/>" + medium, surface));
        QCOMPARE_LT(relative_error(found, 1), 0.015F);
    }

    void single_scattering_matches_its_integral() {
        constexpr double g = 0.5;
        constexpr double sigma = 0.8;
        constexpr int steps = 1000;
        double expected = 0;
        for (int k = 0; k < steps; ++k) {
            // The lamp stands inside the cube, at (0.5, 0, -0.5).
            const double z = 1 - 2 * (k + 0.5) / steps;
            const double gap = std::hypot(0.5, z + 0.5);
            const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * (z + 0.5) / gap, 1.5));
            expected += 0.75 * sigma * std::exp(-sigma * (1 - z + gap)) * phase / (gap * gap) * 2 / steps;
        }
        const QString lamp = "<emitter type='point'><point name='position' value='0.5, 0, -0.5'/></emitter>";
        const QString haze = "<phase type='hg'><float name='g' value='0.5'/></phase>";
        for (const QString& density : {QString("<float name='sigma_t' value='0.8'/>"),
                                       grid("sigma_t", header_of(1, 4, 1), {0, 0.8F, 0.8F, 0.8F})}) {
            const Color found = seen(volpath(2) + lamp + cube_of(haze + density));
            QCOMPARE_LT(relative_error(found, static_cast<float>(expected)), 0.015F);
        }
    }

    void a_camera_may_stand_in_a_medium() {
        const QString wall = "<shape type='rectangle'><emitter type='area'/></shape>";
        const QString ink =
            "<medium type='homogeneous'><float name='sigma_t' value='0.2'/><float name='albedo' value='0'/></medium>";
        const auto scene = scene_of(volpath() + wall + QString(probe).replace("<film", ink + "<film"));
        QCOMPARE_LT(relative_error(average(picture(scene, {.samples = 256, .size = Size{16, 16}})), beer(1)), 0.01F);
    }

    void the_volume_texture_looks_up_the_position() {
        const auto glow = [&](const QString& more) {
            const QString shifted = "<transform name='to_world'><translate x='0.25'/></transform>";
            return seen("<shape type='rectangle'><emitter type='area'><texture type='volume' name='radiance'>" +
                            grid("volume", header_of(2, 1, 1), {1, 5}, shifted + more) + "</texture></emitter></shape>",
                        4);
        };
        QCOMPARE_LT(relative_error(glow(""), 2), 0.001F);
        QCOMPARE_LT(relative_error(glow("<string name='filter_type' value='nearest'/>"), 1), 0.001F);
    }

    void any_number_of_threads_gives_the_same_bits() {
        const auto scene =
            scene_of(probe + volpath() + white_sky + cube_of(grid("sigma_t", header_of(1, 1, 2), {1, 3})));
        const RenderOptions options{.samples = 8, .size = Size{80, 48}};
        QVERIFY(picture(scene, options, 1).pixels == picture(scene, options, 3).pixels);
    }

    void broken_grids_are_refused() {
        const auto cause = [&](const VolHeader& header, const std::vector<float>& values) {
            return refusal(volpath() + cube_of(grid("sigma_t", header, values)));
        };
        QVERIFY(cause({}, {}).contains("not a .vol file"));
        QVERIFY(cause(header_of(1000, 1000, 1000), {1}).contains("1000 x 1000 x 1000 cells, but the file ends"));
        QVERIFY(cause(header_of(1 << 30, 1 << 30, 1 << 30), {1}).contains("the limit is"));
        QVERIFY(cause(header_of(-1, -1, 1), {1}).contains("claims -1 x -1 x 1"));
        QVERIFY(cause(header_of(1, 1, 1, 6), {1, 1, 1, 1, 1, 1}).contains("6 channels"));
        QVERIFY(cause(header_of(1, 1, 1), {infinity}).contains("not a finite number"));
    }
};

QTEST_GUILESS_MAIN(MediaTest)
#include "media_test.moc"
