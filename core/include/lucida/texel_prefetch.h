/// Speeds up scattered reads of large images.
#pragma once

#include <lucida/math/vector.h>
#include <lucida/plugin/batch.h>
#include <lucida/texels.h>

#include <initializer_list>

namespace lucida {

/// Asks for all the texels that a batch will read, which then arrive side by side rather than gather by gather.
/// `position_of(In)` gives a Vec2 as TexelSpan counts it.
template <class In, class PositionOf>
void prefetch_texels(Texels image, TexelFormat format, int count, Lanes<In> lanes, PositionOf position_of) {
#ifdef LUCIDA_CUDA
    // A GPU hides the wait by itself.
    return;
#endif
    constexpr std::ptrdiff_t stays_cached = 1 << 20;
    const bool packed = format < TexelFormat::floats;
    const std::ptrdiff_t size = packed ? std::ptrdiff_t{sizeof(uint32_t)} : std::ptrdiff_t{sizeof(Rgba)};
    if (size * image.width * image.height <= stays_cached || min(image.width, image.height) < 2) return;
    const char* const start =
        packed ? reinterpret_cast<const char*>(image.bytes) : reinterpret_cast<const char*>(image.floats);
    for (int first = 0; first < count; first += block_size) {
        Block<int> block;
        for_each(block_size, [out = block.lanes(), in = lanes.from(first), position_of, image](Lane i) {
            const Vec2 at = position_of(in[i]);
            const int row = clamp(static_cast<int>(at.y), 0, image.height - 2);
            out.set(i, row * image.width + clamp(static_cast<int>(at.x), 0, image.width - 2));
        });
        for (const Word index : block.words) {
            for (const int step : {0, 1, image.width, image.width + 1})
                __builtin_prefetch(start + (index + step) * size);
        }
    }
}

}  // namespace lucida
