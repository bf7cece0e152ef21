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

    bool has_alpha() const { return channels.size() > 3 && channels[3] == "A"; }
    const float* at(int x, int y) const { return &pixels[(static_cast<std::size_t>(y) * width + x) * channels.size()]; }
    Color color(int x, int y) const { return {at(x, y)[0], at(x, y)[1], at(x, y)[2]}; }
};

enum class ToneMap { clip, reinhard, filmic };

/// How linear light is shown on a screen, or stored in a format without floats.
struct Display {
    float exposure = 0;  ///< In stops.
    ToneMap tone_map = ToneMap::clip;
};

/// What becomes of an image's alpha.
enum class Backdrop { transparent, black };

/// 8-bit sRGB with straight alpha, red in the lowest byte.
std::vector<uint32_t> to_display(const Image& image, const Display& display, Backdrop backdrop = Backdrop::transparent);

/// These throw std::runtime_error, with the file's name in the message.
Bitmap read_bitmap(Registry& registry, const std::filesystem::path& file);
/// Those fields of a file's `Image::metadata` whose names begin with "lucida:".
std::map<std::string, std::string> read_metadata(Registry& registry, const std::filesystem::path& file);
/// Replaces `file` only by a complete image. Formats of floats hold linear light, whatever `display` says.
void write_image(Registry& registry, const std::filesystem::path& file, const Image& image,
                 const Display& display = {});
/// Writes in place, for a caller that adds to the file. The message of an exception is the cause alone.
void encode_image(Registry& registry, const std::filesystem::path& file, const Image& image, const Display& display);
/// Throws, before any work is spent, for a place or a format that cannot be written. Quick for common formats.
void check_image_output(Registry& registry, const std::filesystem::path& file);
/// Loads what `write_image` will need, which can take 0.2 s, during which no other plugin opens.
void load_image_writer(Registry& registry, const std::filesystem::path& file);

}  // namespace lucida
