/// Rendered images, and image files.
#pragma once

#include <lucida/bitmap.h>

#include <filesystem>
#include <map>
#include <string>

namespace lucida {

class Registry;

/// Linear floats, row by row from the top, with a pixel's channels side by side.
struct Image {
    int width = 0;
    int height = 0;
    /// "R", "G", "B", then "A" if it has alpha, by which the colour is premultiplied; then any extra outputs.
    std::vector<std::string> channels{};
    std::vector<float> pixels{};
    std::map<std::string, std::string> metadata{};

    const float* at(int x, int y) const { return &pixels[(static_cast<std::size_t>(y) * width + x) * channels.size()]; }
    Color color(int x, int y) const { return {at(x, y)[0], at(x, y)[1], at(x, y)[2]}; }
};

enum class ToneMap { clip, reinhard, filmic };

/// How linear light is shown on a screen, or stored in a format without floats.
struct Display {
    float exposure = 0;  ///< In stops.
    ToneMap tone_map = ToneMap::clip;
};

/// 8-bit sRGB with straight alpha, red in the lowest byte.
std::vector<uint32_t> to_display(const Image& image, const Display& display);

/// These throw std::runtime_error, with the file's name in the message.
Bitmap read_bitmap(Registry& registry, const std::filesystem::path& file);
/// Replaces `file` only by a complete image.
void write_image(Registry& registry, const std::filesystem::path& file, const Image& image,
                 const Display& display = {});

}  // namespace lucida
