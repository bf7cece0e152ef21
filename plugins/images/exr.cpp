#include <lucida/image_format.h>
#include <lucida/render/output_file.h>
#include <lucida/render/render.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfTestFile.h>
#include <ImfThreading.h>

#include <fstream>

namespace lucida {
namespace {

class Exr final : public ImageFormat {
public:
    std::optional<Bitmap> read(const std::filesystem::path& file) const override {
        if (!Imf::isOpenExrFile(file.c_str())) return std::nullopt;
        Imf::InputFile input(file.c_str());
        const auto has = [&](const char* name) { return input.header().channels().findChannel(name) != nullptr; };
        if (!has("R") || !has("G") || !has("B")) return std::nullopt;

        const Imath::Box2i window = input.header().dataWindow();
        Bitmap bitmap = blank_bitmap(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1,
                                     Depth::floats);
        bitmap.has_alpha = has("A");
        Imf::FrameBuffer slices;
        const auto add = [&](const char* name, float& first) {
            slices.insert(name, Imf::Slice::Make(Imf::FLOAT, &first, window, sizeof(Rgba)));
        };
        Rgba& first = bitmap.floats.front();
        add("R", first.color.r);
        add("G", first.color.g);
        add("B", first.color.b);
        if (bitmap.has_alpha) add("A", first.alpha);
        input.setFrameBuffer(slices);
        input.readPixels(window.min.y, window.max.y);
        return bitmap;
    }

    std::optional<std::map<std::string, std::string>> metadata(const std::filesystem::path& file) const override {
        if (!Imf::isOpenExrFile(file.c_str())) return std::nullopt;
        const Imf::InputFile input(file.c_str());
        std::map<std::string, std::string> fields;
        for (auto field = input.header().begin(); field != input.header().end(); ++field) {
            const auto* text = dynamic_cast<const Imf::StringAttribute*>(&field.attribute());
            if (text != nullptr) fields[field.name()] = text->value();
        }
        return fields;
    }

    bool writes(std::string_view /*extension*/) const override { return true; }

    void write(const std::filesystem::path& file, const Image& image, const Display& /*display*/) const override {
        Imf::setGlobalThreadCount(thread_count() > 1 ? thread_count() : 0);
        Imf::Header header(image.width, image.height);
        // The low bits of rendered floats are noise, which more effort would not shrink.
        header.zipCompressionLevel() = 1;
        for (const auto& [name, value] : image.metadata) header.insert(name, Imf::StringAttribute(value));
        Imf::FrameBuffer slices;
        for (std::size_t i = 0; i < image.channels.size(); ++i) {
            header.channels().insert(image.channels[i], Imf::Channel(Imf::FLOAT));
            slices.insert(image.channels[i], Imf::Slice::Make(Imf::FLOAT, &image.pixels[i], header.dataWindow(),
                                                              image.channels.size() * sizeof(float)));
        }
        write_stream(file, [&](std::ofstream& stream) {
            Imf::StdOFStream adapter(stream, file.c_str());
            Imf::OutputFile output(adapter, header);
            output.setFrameBuffer(slices);
            output.writePixels(image.height);
        });
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::Exr, "exr", "Reads colour OpenEXR files, and writes them as 32-bit floats with all layers.")
