#include <lucida/image_format.h>
#include <lucida/render/output_file.h>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <fstream>

namespace lucida {
namespace {

using OIIO::TypeDesc;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

template <class File>
void require(bool done, const File& file) {
    if (!done) throw std::runtime_error(first_line(file.geterror()));
}

/// Fills pixels of four T each, the last of which is alpha.
template <class T>
void read_channels(OIIO::ImageInput& input, T* pixels, int alpha_channel) {
    const OIIO::ImageSpec& spec = input.spec();
    const auto read = [&](int first, int end, T* to) {
        require(input.read_image(0, 0, first, end, OIIO::BaseTypeFromC<T>::value, to, 4 * sizeof(T)), input);
    };
    const bool grey = spec.nchannels < 3;
    const bool together = !grey && alpha_channel == 3;
    read(0, grey ? 1 : together ? 4 : 3, pixels);
    if (alpha_channel > 0 && !together) read(alpha_channel, alpha_channel + 1, pixels + 3);
    for (std::size_t i = 0; grey && i < 4 * spec.image_pixels(); i += 4) pixels[i + 1] = pixels[i + 2] = pixels[i];
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

class OpenImageIo final : public ImageFormat {
public:
    OpenImageIo() {
        // Its pool would ignore --threads; callers work on several files at once instead.
        static const bool single_threaded = OIIO::attribute("threads", 1);
        std::ignore = single_threaded;
    }

    std::optional<Bitmap> read(const std::filesystem::path& file) const override {
        const auto input = open(file);
        const OIIO::ImageSpec& spec = input->spec();
        if (spec.deep || spec.depth > 1) throw std::runtime_error("it is not a flat picture");

        const bool bytes = spec.format == TypeDesc::UINT8;
        Bitmap bitmap = blank_bitmap(spec.width, spec.height, bytes ? Depth::bytes : Depth::floats);
        const int alpha_channel = spec.nchannels == 2 && spec.channel_name(1) == "A" ? 1 : spec.alpha_channel;
        bitmap.has_alpha = alpha_channel > 0;
        bitmap.is_srgb = !spec.format.is_floating_point();
        if (bytes) {
            read_channels(*input, reinterpret_cast<unsigned char*>(bitmap.bytes.data()), alpha_channel);
        } else {
            read_channels(*input, reinterpret_cast<float*>(bitmap.floats.data()), alpha_channel);
        }
        return bitmap;
    }

    std::optional<std::map<std::string, std::string>> metadata(const std::filesystem::path& file) const override {
        const OIIO::ImageSpec spec = open(file)->spec();
        std::map<std::string, std::string> fields;
        for (const OIIO::ParamValue& field : spec.extra_attribs) fields[field.name().string()] = field.get_string();
        for (const std::string& entry : OIIO::Strutil::splits(spec.get_string_attribute("ImageDescription"), "; ")) {
            const std::size_t equals = entry.find('=');
            if (equals != std::string::npos) fields[entry.substr(0, equals)] = entry.substr(equals + 1);
        }
        return fields;
    }

    bool writes(std::string_view extension) const override {
        // The rest hold no colour, or have writers that spoil some images (GIF and JPEG 2000, in version 2.4).
        if (!is_among(extension, {"exr", "png",  "jpg",  "jpeg", "tif",  "tiff", "tga",  "bmp", "ppm", "pnm",
                                  "hdr", "rgbe", "webp", "heic", "avif", "dpx",  "fits", "iff", "rla", "sgi"})) {
            return false;
        }
        const bool known = OIIO::ImageOutput::create("image." + std::string(extension)) != nullptr;
        OIIO::geterror();
        return known;
    }

    void write(const std::filesystem::path& file, const Image& image, const Display& display) const override {
        // Encoded in memory where the format allows, because the library overlooks a write that fails on closing.
        OIIO::Filesystem::IOVecOutput encoded;
        const auto output = OIIO::ImageOutput::create(file.string());
        if (!output) throw std::runtime_error(first_line(OIIO::geterror()));
        const std::string_view format = output->format_name();
        const bool in_memory = format != "tiff" && output->supports("ioproxy") != 0 && output->set_ioproxy(&encoded);

        const bool linear = is_among(format, {"openexr", "hdr", "fits"});
        const bool alpha = image.has_alpha() && output->supports("alpha") != 0 && format != "jpeg";
        OIIO::ImageSpec spec(image.width, image.height, alpha ? 4 : 3, linear ? TypeDesc::FLOAT : TypeDesc::UINT8);
        spec.attribute("oiio:ColorSpace", linear ? "linear" : "sRGB");
        if (!linear) spec.attribute("oiio:UnassociatedAlpha", 1);
        if (format == "jpeg") {
            spec.attribute("Compression", "jpeg:95");
            spec.attribute("jpeg:subsampling", "4:4:4");
        }
        if (format == "png") {
            // Four times as quick as the default, for files a few percent larger. 16 is libpng's PNG_FILTER_SUB.
            spec.attribute("Compression", "rle");
            spec.attribute("png:filter", 16);
        }
        add_metadata(spec, image, format == "png");

        require(output->open(file.string(), spec), *output);
        if (linear) {
            const auto stride = static_cast<OIIO::stride_t>(image.channels.size() * sizeof(float));
            require(output->write_image(TypeDesc::FLOAT, image.pixels.data(), stride), *output);
        } else {
            const auto pixels = to_display(image, display, alpha ? Backdrop::transparent : Backdrop::black);
            require(output->write_image(TypeDesc::UINT8, pixels.data(), sizeof(uint32_t)), *output);
        }
        require(output->close(), *output);
        if (!in_memory) {
            read(file);  // Throws if the file was cut short.
            return;
        }
        write_stream(file, [&](std::ofstream& stream) {
            stream.write(reinterpret_cast<const char*>(encoded.buffer().data()), std::ssize(encoded.buffer()));
        });
    }

private:
    static std::unique_ptr<OIIO::ImageInput> open(const std::filesystem::path& file) {
        OIIO::ImageSpec wishes;
        wishes.attribute("oiio:UnassociatedAlpha", 1);
        auto input = OIIO::ImageInput::open(file.string(), &wishes);
        if (!input)
            throw std::runtime_error("it is damaged, or in no known format (" + first_line(OIIO::geterror()) + ")");
        return input;
    }

    /// Formats without named fields get it all as their description.
    static void add_metadata(OIIO::ImageSpec& spec, const Image& image, bool has_named_fields) {
        std::string description;
        for (const auto& [name, value] : image.metadata) {
            if (has_named_fields) spec.attribute(name, value);
            description.append(description.empty() ? "" : "; ").append(name).append("=").append(value);
        }
        if (!has_named_fields && !description.empty()) spec.attribute("ImageDescription", description);
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::OpenImageIo, "oiio", "Reads and writes the many formats of OpenImageIO.")
