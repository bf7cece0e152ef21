/// An image file's pixels, as textures and lights read them.
#pragma once

#include <lucida/math/color.h>

#include <vector>

namespace lucida {

/// Rows run from the top. Colour is not premultiplied, grey is repeated in all three channels, and values are as
/// the file stores them.
struct Bitmap {
    int width = 0;
    int height = 0;
    bool has_alpha = false;
    bool is_srgb = false;  ///< Whether the colour needs decoding to be linear.
    /// Exactly one of these holds the pixels: bytes for 8-bit files, with red in the lowest.
    std::vector<uint32_t> bytes{};
    std::vector<Rgba> floats{};
};

}  // namespace lucida
