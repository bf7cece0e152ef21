#pragma once

#include <lucida/image_format.h>

#include <cstdio>

namespace lucida {

/// A format that a C library reads from a stream. `Decoder` has `bool decode(std::FILE*, Bitmap&)`, which returns
/// false to leave the file to the general reader.
template <class Decoder>
class Decoded final : public ImageFormat {
public:
    std::optional<Bitmap> read(const std::filesystem::path& file) const override {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
        if (Bitmap bitmap; stream && Decoder().decode(stream.get(), bitmap)) return bitmap;
        return std::nullopt;
    }
};

}  // namespace lucida
