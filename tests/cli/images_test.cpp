#include "cli/sandbox.h"

#include <lucida/image_format.h>

#include <QTest>

#include <jpeglib.h>
#include <png.h>

using namespace lucida;
using namespace lucida::test;

namespace {

/// One row, with the samples packed as the file holds them. The palette is red, half transparent, then blue.
QByteArray png_file(int width, int type, int depth, std::vector<png_byte> row, int interlace = PNG_INTERLACE_NONE) {
    QByteArray file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp to, png_bytep bytes, std::size_t count) {
        static_cast<QByteArray*>(png_get_io_ptr(to))
            ->append(reinterpret_cast<char*>(bytes), static_cast<qsizetype>(count));
    };
    png_set_write_fn(png, &file, append, [](png_structp /*to*/) {});
    png_set_IHDR(png, info, width, 1, depth, type, interlace, 0, 0);
    const std::array<png_color, 2> palette{{{255, 0, 0}, {0, 0, 255}}};
    const png_byte half = 128;
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette.data(), 2);
        png_set_tRNS(png, info, &half, 1, nullptr);
    }
    png_bytep rows = row.data();
    png_set_rows(png, info, &rows);
    png_write_png(png, info, 0, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

/// Eight by eight pixels of one colour.
QByteArray jpeg_file(J_COLOR_SPACE space, const std::vector<JSAMPLE>& pixel) {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    std::array<unsigned char, 4096> memory{};
    unsigned char* start = memory.data();
    unsigned long length = memory.size();
    jpeg_mem_dest(&jpeg, &start, &length);
    jpeg.image_width = jpeg.image_height = 8;
    jpeg.input_components = static_cast<int>(pixel.size());
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    std::vector<JSAMPLE> row;
    for (int x = 0; x < 8; ++x) row.insert(row.end(), pixel.begin(), pixel.end());
    for (JSAMPROW line = row.data(); jpeg.next_scanline < 8;) jpeg_write_scanlines(&jpeg, &line, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return {reinterpret_cast<char*>(start), static_cast<qsizetype>(length)};
}

/// Orange at half coverage; bright red; dim green; nothing.
const Image swatch{2, 2, {"R", "G", "B", "A"}, {0.25F, 0.1F, 0, 0.5F, 1e5F, 0, 0, 1, 0, 0.002F, 0, 1, 0, 0, 0, 0}};

}  // namespace

class ImagesTest : public QObject {
    Q_OBJECT

    Registry registry;
    Sandbox box;

    Bitmap read(const QString& name, const QByteArray& bytes) {
        box.write(name, bytes);
        return read_bitmap(registry, box.path(name));
    }
    QString refusal(const QString& name, const QByteArray& bytes) {
        try {
            read(name, bytes);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return {};
    }

private Q_SLOTS:
    void reads_every_layout_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<uint32_t>("first");
        QTest::newRow("grey") << png_file(1, PNG_COLOR_TYPE_GRAY, 8, {0x40}) << 0xff404040U;
        QTest::newRow("one bit") << png_file(8, PNG_COLOR_TYPE_GRAY, 1, {0x80}) << 0xffffffffU;
        QTest::newRow("grey and alpha") << png_file(1, PNG_COLOR_TYPE_GA, 8, {0x40, 0x20}) << 0x20404040U;
        QTest::newRow("palette") << png_file(2, PNG_COLOR_TYPE_PALETTE, 4, {0x01}) << 0x800000ffU;
        QTest::newRow("alpha") << png_file(1, PNG_COLOR_TYPE_RGBA, 8, {1, 2, 3, 0}) << 0x00030201U;
        QTest::newRow("interlaced") << png_file(2, PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}, PNG_INTERLACE_ADAM7)
                                    << 0xff030201U;
        QTest::newRow("grey JPEG") << jpeg_file(JCS_GRAYSCALE, {0x40}) << 0xff404040U;
        QTest::newRow("colour JPEG") << jpeg_file(JCS_RGB, {0x80, 0x80, 0x80}) << 0xff808080U;
        // Adobe's files hold what is left without the ink: this is full cyan.
        QTest::newRow("CMYK") << jpeg_file(JCS_CMYK, {0, 255, 255, 255}) << 0xffffff00U;
    }
    void reads_every_layout() {
        QFETCH(QByteArray, file);
        QFETCH(uint32_t, first);
        // Under the wrong name, a file goes to the general reader.
        for (const QString name : {"a.png", "a.JPG"}) {
            const Bitmap bitmap = read(name, file);
            QCOMPARE(bitmap.bytes.at(0), first);
            QCOMPARE(bitmap.has_alpha, first >> 24 != 0xff);
            QVERIFY(bitmap.is_srgb);
        }
    }

    void keeps_16_bits() {
        const Bitmap bitmap = read("a.png", png_file(1, PNG_COLOR_TYPE_GA, 16, {0x01, 0x02, 0x80, 0x00}));
        QCOMPARE(bitmap.floats.at(0).color.b, 258.0F / 65535);
        QCOMPARE(bitmap.floats.at(0).alpha, 32768.0F / 65535);
        QVERIFY(bitmap.is_srgb && bitmap.has_alpha);
    }

    void refuses_broken_and_huge_files() {
        QVERIFY(refusal("text.png", "no picture").contains("text.png"));
        QVERIFY(refusal("cut.jpg", jpeg_file(JCS_RGB, {9, 99, 200}).chopped(6)).contains("cut.jpg"));
        QByteArray huge = jpeg_file(JCS_GRAYSCALE, {0});
        huge.replace(huge.indexOf("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
        QVERIFY(refusal("huge.jpg", huge).contains("60000 x 60000"));
    }

    void writes_srgb_with_straight_alpha() {
        for (const QString name : {"a.png", "a.tga", "a.tif", "a.bmp"}) {
            write_image(registry, box.path(name), swatch);
            QCOMPARE(read_bitmap(registry, box.path(name)).bytes,
                     std::vector({0x80007cbcU, 0xff0000ffU, 0xff000700U, 0U}));
        }
        write_image(registry, box.path("a.ppm"), swatch);
        QCOMPARE(read_bitmap(registry, box.path("a.ppm")).bytes.at(0), 0xff005989U);
    }

    void writes_floats_as_they_are() {
        for (const QString name : {"a.exr", "a.pfm"}) {
            write_image(registry, box.path(name), swatch, {.exposure = 3, .tone_map = ToneMap::filmic});
            const Bitmap bitmap = read_bitmap(registry, box.path(name));
            QVERIFY(!bitmap.is_srgb);
            for (int i = 0; i < 4; ++i) QVERIFY(bitmap.floats.at(i).color == swatch.color(i % 2, i / 2));
        }
        QCOMPARE(read_bitmap(registry, box.path("a.exr")).floats.at(0).alpha, 0.5F);
    }

    void reads_portable_maps_as_programs_write_them() {
        for (const QByteArray header : {"P6 2 1 255\n", "P6\n# By a program\n2 1\n255\n", "P6\r\n2 1\r\n255\r\n"}) {
            box.write("a.ppm", header + "\n\2\3\4\5\6");
            QCOMPARE(read_bitmap(registry, box.path("a.ppm")).bytes, std::vector({0xff03020aU, 0xff060504U}));
        }
        box.write("grey.pfm", "Pf\n1 2\n1.0\n" + QByteArray::fromHex("3f80000040000000"));
        const Bitmap grey = read_bitmap(registry, box.path("grey.pfm"));
        QVERIFY(grey.floats.at(0).color == Color(2) && grey.floats.at(1).color == Color(1));
        box.write("short.ppm", "P6 60000 60000 255\n123");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, read_bitmap(registry, box.path("short.ppm")));
    }

    void shows_every_byte_as_srgb_defines_it() {
        Image ramp{256, 1, {"R", "G", "B"}};
        for (int byte = 0; byte < 256; ++byte) {
            const double value = byte / 255.0;
            const double light = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
            ramp.pixels.insert(ramp.pixels.end(), {static_cast<float>(light / 4), -1, infinity});
        }
        const auto shown = to_display(ramp, {.exposure = 2});
        for (uint32_t byte = 0; byte < 256; ++byte) QCOMPARE(shown[byte], 0xffff0000U | byte);
        QCOMPARE(to_display(ramp, {.exposure = 2, .tone_map = ToneMap::reinhard})[255], 0xffff00bcU);
    }

    void replaces_the_file_that_a_link_names() {
        box.write("target.pfm", "old");
        std::filesystem::create_symlink("target.pfm", box.path("link.pfm"));
        write_image(registry, box.path("link.pfm"), swatch);
        QVERIFY(std::filesystem::is_symlink(box.path("link.pfm")));
        QVERIFY(box.read("target.pfm").startsWith("PF"));
    }
};

QTEST_GUILESS_MAIN(ImagesTest)
#include "images_test.moc"
