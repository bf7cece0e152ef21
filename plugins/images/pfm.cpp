#include "netpbm.h"

#include <cstring>

namespace lucida {
namespace {

/// Rows run from the bottom, and a negative scale means little-endian.
class Pfm final : public NetpbmFormat {
public:
    std::optional<Bitmap> read(const std::filesystem::path& file) const override {
        Netpbm source(file);
        if (source.magic != "PF" && source.magic != "Pf") return std::nullopt;
        const int channels = source.magic == "PF" ? 3 : 1;
        const std::vector<unsigned char> bytes = source.pixels(channels * int64_t{sizeof(float)});
        Bitmap bitmap = blank_bitmap(source.width, source.height, Depth::floats);
        for (std::size_t i = 0; i < bitmap.floats.size(); ++i) {
            const std::size_t stored = (bitmap.height - 1 - i / bitmap.width) * bitmap.width + i % bitmap.width;
            const auto value = [&](int channel) {
                uint32_t bits = 0;
                std::memcpy(&bits, &bytes[(stored * channels + channel % channels) * sizeof bits], sizeof bits);
                return float_from_bits(source.scale < 0 ? bits : __builtin_bswap32(bits));
            };
            bitmap.floats[i].color = {value(0), value(1), value(2)};
        }
        return bitmap;
    }

    void write(const std::filesystem::path& file, const Image& image, const Display& /*display*/) const override {
        write_stream(file, [&](std::ofstream& stream) {
            stream << netpbm_header("PF", image, "-1.0");
            for (int y = image.height - 1; y >= 0; --y) {
                for (int x = 0; x < image.width; ++x) {
                    stream.write(reinterpret_cast<const char*>(image.at(x, y)), sizeof(Color));
                }
            }
        });
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Pfm, "pfm", "Reads and writes portable float maps.")
