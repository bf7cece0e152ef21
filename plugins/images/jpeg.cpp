#include "decoded.h"

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// This needs the one above.
#include <jerror.h>

namespace lucida {
namespace {

/// Leaves CMYK, and what is no JPEG, to the general reader.
class Decoder {
public:
    Decoder() {
        jpeg.err = jpeg_std_error(&errors);
        jpeg.client_data = this;
        errors.error_exit = [](j_common_ptr common) {
            std::longjmp(static_cast<Decoder*>(common->client_data)->exit, 1);
        };
        errors.emit_message = [](j_common_ptr common, int /*level*/) {
            // The library only warns, and fills the rest with grey.
            if (common->err->msg_code == JWRN_HIT_MARKER) common->err->error_exit(common);
        };
        jpeg_create_decompress(&jpeg);
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { jpeg_destroy_decompress(&jpeg); }

    bool decode(std::FILE* file, Bitmap& bitmap) {
        if (setjmp(exit) != 0) {
            if (errors.msg_code == JWRN_HIT_MARKER) throw std::runtime_error("it is damaged or cut short");
            return false;
        }
        jpeg_stdio_src(&jpeg, file);
        jpeg_read_header(&jpeg, TRUE);
        bitmap = blank_bitmap(jpeg.image_width, jpeg.image_height, Depth::bytes);
        bitmap.is_srgb = true;
        jpeg.out_color_space = JCS_EXT_RGBA;
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            auto* row = reinterpret_cast<JSAMPROW>(&bitmap.bytes[std::size_t{jpeg.output_scanline} * bitmap.width]);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
        return true;
    }

private:
    jpeg_decompress_struct jpeg{};
    jpeg_error_mgr errors{};
    std::jmp_buf exit{};
};

using Jpeg = Decoded<Decoder>;

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Jpeg, "jpeg", "Reads colour and grey JPEG files without waiting for OpenImageIO to load.")
