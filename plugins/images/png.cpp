#include "decoded.h"

#include <png.h>

#include <cstdio>

namespace lucida {
namespace {

/// Leaves 16-bit and damaged files to the general reader.
class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

    bool decode(std::FILE* file, Bitmap& bitmap) {
        if (info == nullptr) return false;
        if (setjmp(png_jmpbuf(png)) != 0) return false;
        png_init_io(png, file);
        png_read_info(png, info);
        if (png_get_bit_depth(png, info) > 8) return false;
        bitmap = blank_bitmap(png_get_image_width(png, info), png_get_image_height(png, info), Depth::bytes);
        bitmap.is_srgb = true;
        bitmap.has_alpha =
            (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        png_set_filler(png, 0xff, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        for (int row = 0; row < passes * bitmap.height; ++row) {
            const std::size_t y = row % bitmap.height;
            png_read_row(png, reinterpret_cast<png_bytep>(&bitmap.bytes[y * bitmap.width]), nullptr);
        }
        return true;
    }

private:
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, png_const_charp /*cause*/) { png_longjmp(failed, 1); },
        [](png_structp /*png*/, png_const_charp /*warning*/) {});
    png_infop info = png_create_info_struct(png);
};

using Png = Decoded<Decoder>;

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Png, "png", "Reads 8-bit PNG files without waiting for OpenImageIO to load.")
