#include <lucida/image_format.h>
#include <lucida/render/output_file.h>

#include <fstream>

namespace lucida {
namespace {

/// OpenImageIO 2.4 reads these, but would write bytes under their name.
class Pfm final : public ImageFormat {
public:
    bool writes(std::string_view /*extension*/) const override { return true; }

    void write(const std::filesystem::path& file, const Image& image, const Display& /*display*/) const override {
        write_stream(file, [&](std::ofstream& stream) {
            // The negative scale means little-endian.
            stream << "PF\n" << std::to_string(image.width) << ' ' << std::to_string(image.height) << "\n-1.0\n";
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

LUCIDA_SERVICE(lucida::Pfm, "pfm", "Writes portable float maps.")
