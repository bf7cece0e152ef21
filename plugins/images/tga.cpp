#include <lucida/image_format.h>
#include <lucida/render/output_file.h>

#include <cstring>
#include <fstream>

namespace lucida {
namespace {

class Tga final : public ImageFormat {
public:
    bool writes(std::string_view /*extension*/) const override { return true; }

    void write(const std::filesystem::path& file, const Image& image, const Display& display) const override {
        if (max(image.width, image.height) > 0xffff) throw std::runtime_error("TGA holds at most 65535 pixels a side");
        const int pixel_bytes = image.has_alpha() ? 4 : 3;
        constexpr int true_color = 2;
        constexpr int from_the_top = 1 << 13;
        const int layout = pixel_bytes * 8 | (image.has_alpha() ? 8 << 8 : 0) | from_the_top;
        const std::vector<uint32_t> pixels = to_display(image, display);
        write_stream(file, [&](std::ofstream& stream) {
            for (const int word : {0, true_color, 0, 0, 0, 0, image.width, image.height, layout}) {
                stream.put(static_cast<char>(word)).put(static_cast<char>(word >> 8));
            }
            std::vector<char> row(image.width * sizeof(uint32_t));
            for (const uint32_t* pixel = pixels.data(); pixel != pixels.data() + pixels.size();) {
                for (int x = 0; x < image.width; ++x, ++pixel) {
                    const uint32_t blue_first =
                        (*pixel & 0xff00ff00U) | (*pixel & 0xffU) << 16 | (*pixel >> 16 & 0xffU);
                    std::memcpy(&row[x * pixel_bytes], &blue_first, sizeof blue_first);
                }
                stream.write(row.data(), image.width * pixel_bytes);
            }
        });
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Tga, "tga", "Writes uncompressed Targa files, the quickest way to save 8-bit pixels.")
