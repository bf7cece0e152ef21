/// Image file formats. A file goes to the plugin that is named after its extension, if there is one, and what that
/// declines goes to "oiio". Methods are called from several threads at once. An exception gives the cause alone.
#pragma once

#include <lucida/plugin/service.h>
#include <lucida/render/image.h>

#include <optional>

namespace lucida {

class ImageFormat : public Object {
public:
    static constexpr Kind kind = Kind::image_format;

    /// These give nothing if the file holds some other format.
    virtual std::optional<Bitmap> read(const std::filesystem::path& /*file*/) const { return std::nullopt; }
    virtual std::optional<std::map<std::string, std::string>> metadata(const std::filesystem::path& /*file*/) const {
        return std::nullopt;
    }
    /// `extension` is in lower case, without the dot.
    virtual bool writes(std::string_view /*extension*/) const { return false; }
    /// `file` is a temporary one, with an extension that `writes` accepted.
    virtual void write(const std::filesystem::path& /*file*/, const Image& /*image*/,
                       const Display& /*display*/) const {}
};

enum class Depth { bytes, floats };

/// Opaque black, for a reader to fill. Throws for a size beyond the limit, before it takes any memory.
Bitmap blank_bitmap(int64_t width, int64_t height, Depth depth);

/// In lower case, without the dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace lucida
