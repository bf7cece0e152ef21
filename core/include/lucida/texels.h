/// Reads a Bitmap's pixels as linear colour, inside kernels.
#pragma once

#include <lucida/bitmap.h>
#include <lucida/math/functions.h>

namespace lucida {

/// For values in [0, 1]. A polynomial stands for the power law, to within 0.04%.
LUCIDA_KERNEL float srgb_to_linear(float x) {
    const float curve =
        polynomial(x, 8.85908412e-4F, 0.0338142247F, 0.508939972F, 0.703733057F, -0.356821467F, 0.109448307F);
    return x <= 0.04045F ? x * (1 / 12.92F) : min(curve, 1.0F);
}

enum class TexelFormat { bytes, srgb_bytes, floats, srgb_floats };
inline constexpr int texel_formats = 4;

/// Two neighbouring columns or rows, and how far a point lies from the first to the second.
struct TexelSpan {
    int first = 0;
    int second = 0;
    float share = 0;

    /// `position` counts from the centre of the first of `count` texels, and lies in [-1, count]. Past the ends it
    /// comes round again if `repeats`, and else stops.
    LUCIDA_KERNEL static TexelSpan around(float position, int count, bool repeats) {
        const float whole = floor(position);
        const int index = min(static_cast<int>(whole), count - 1);
        const int last = count - 1;
        return {index < 0 ? (repeats ? last : 0) : index, index < last ? index + 1 : (repeats ? 0 : last),
                position - whole};
    }
};

/// A view of a Bitmap. Its format comes with each call, so that a plugin's `Cases` can make it a constant.
struct Texels {
    const uint32_t* bytes = nullptr;
    const float* floats = nullptr;
    int width = 0;
    int height = 0;

    static Texels of(const Bitmap& image) {
        return {image.bytes.data(), reinterpret_cast<const float*>(image.floats.data()), image.width, image.height};
    }

    static TexelFormat format_of(const Bitmap& image, bool raw) {
        const bool decode = image.is_srgb && !raw;
        if (image.floats.empty()) return decode ? TexelFormat::srgb_bytes : TexelFormat::bytes;
        return decode ? TexelFormat::srgb_floats : TexelFormat::floats;
    }

    /// `index` is row times width plus column.
    LUCIDA_KERNEL Rgba at(TexelFormat format, int index) const {
        const Rgba stored = format < TexelFormat::floats ? unpacked(bytes[index]) : from_floats(4 * index);
        if (format == TexelFormat::bytes || format == TexelFormat::floats) return stored;
        const Color c = stored.color;
        return {{srgb_to_linear(c.r), srgb_to_linear(c.g), srgb_to_linear(c.b)}, stored.alpha};
    }

    LUCIDA_KERNEL Rgba bilinear(TexelFormat format, TexelSpan x, TexelSpan y) const {
        return mixed(along_row(format, x, y.first), along_row(format, x, y.second), y.share);
    }

private:
    LUCIDA_KERNEL static Rgba unpacked(uint32_t word) {
        const auto byte = [word](uint32_t shift) LUCIDA_LAMBDA {
            return static_cast<float>(static_cast<int>(word >> shift & 0xffU)) * (1.0F / 255);
        };
        return {{byte(0), byte(8), byte(16)}, byte(24)};
    }

    LUCIDA_KERNEL Rgba from_floats(int first) const {
        return {{floats[first], floats[first + 1], floats[first + 2]}, floats[first + 3]};
    }

    LUCIDA_KERNEL static Rgba mixed(Rgba a, Rgba b, float share) {
        return {lerp(a.color, b.color, share), lerp(a.alpha, b.alpha, share)};
    }

    LUCIDA_KERNEL Rgba along_row(TexelFormat format, TexelSpan x, int row) const {
        return mixed(at(format, row * width + x.first), at(format, row * width + x.second), x.share);
    }
};

}  // namespace lucida
