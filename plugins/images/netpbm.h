/// The header that PPM and PFM files share. Their plugins need no library, so that a bare server can render.
#pragma once

#include <lucida/bitmap.h>
#include <lucida/image_format.h>
#include <lucida/render/output_file.h>

#include <fstream>

namespace lucida {

/// An open file, read up to its pixels.
struct Netpbm {
    explicit Netpbm(const std::filesystem::path& file) : stream(file, std::ios::binary) {
        stream.imbue(std::locale::classic());
        stream.width(2);
        stream >> magic;
        skip_comments() >> width;
        skip_comments() >> height;
        skip_comments() >> scale;
        // One blank ends the header, but a Windows line end has two bytes.
        const bool has_return = stream.get() == '\r';
        const auto start = static_cast<int64_t>(stream.tellg());
        data_bytes = stream ? static_cast<int64_t>(std::filesystem::file_size(file)) - start : 0;
        may_have_line_feed = has_return && stream.peek() == '\n';
    }

    /// The rows as they are stored. Throws if the file is too short for them.
    std::vector<unsigned char> pixels(int64_t pixel_bytes) {
        if (width < 1 || height < 1 || width > data_bytes / pixel_bytes / height)
            throw std::runtime_error("it is cut short");
        std::vector<unsigned char> bytes(width * height * pixel_bytes);
        if (may_have_line_feed && data_bytes > std::ssize(bytes)) stream.get();
        stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        return bytes;
    }

    std::ifstream stream;
    std::string magic;
    int64_t width = 0;
    int64_t height = 0;
    double scale = 0;

private:
    std::istream& skip_comments() {
        while ((stream >> std::ws).peek() == '#') stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
        return stream;
    }

    int64_t data_bytes = 0;
    bool may_have_line_feed = false;
};

/// Neither format holds metadata.
class NetpbmFormat : public ImageFormat {
public:
    std::optional<std::map<std::string, std::string>> metadata(const std::filesystem::path& /*file*/) const override {
        return std::map<std::string, std::string>();
    }

    bool writes(std::string_view /*extension*/) const override { return true; }
};

inline std::string netpbm_header(std::string_view magic, const Image& image, std::string_view scale) {
    return std::string(magic) + '\n' + std::to_string(image.width) + ' ' + std::to_string(image.height) + '\n' +
           std::string(scale) + '\n';
}

}  // namespace lucida
