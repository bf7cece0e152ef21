#include "netpbm.h"

namespace lucida {
namespace {

class Ppm final : public NetpbmFormat {
public:
    /// Those with a byte for each channel; OpenImageIO takes the rest.
    std::optional<Bitmap> read(const std::filesystem::path& file) const override {
        Netpbm source(file);
        if ((source.magic != "P6" && source.magic != "P5") || source.scale != 255) return std::nullopt;
        const int channels = source.magic == "P6" ? 3 : 1;
        const std::vector<unsigned char> bytes = source.pixels(channels);
        Bitmap bitmap = blank_bitmap(source.width, source.height, Depth::bytes);
        bitmap.is_srgb = true;
        for (std::size_t i = 0; i < bitmap.bytes.size(); ++i) {
            for (int c = 0; c < 3; ++c) bitmap.bytes[i] |= uint32_t{bytes[i * channels + c % channels]} << 8 * c;
        }
        return bitmap;
    }

    void write(const std::filesystem::path& file, const Image& image, const Display& display) const override {
        std::string bytes = netpbm_header("P6", image, "255");
        for (const uint32_t pixel : to_display(image, display, Backdrop::black))
            bytes.append(reinterpret_cast<const char*>(&pixel), 3);
        write_stream(file, [&](std::ofstream& stream) { stream << bytes; });
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Ppm, "ppm", "Reads and writes portable pixel maps.")
