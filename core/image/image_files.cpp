#include <lucida/image_format.h>
#include <lucida/render/output_file.h>

#include "trace/memory.h"

#include <fmt/core.h>

#include <algorithm>

namespace lucida {
namespace {

namespace fs = std::filesystem;

/// The plugin that knows many formats, and is slow to load.
constexpr std::string_view general_format = "oiio";
constexpr int64_t most_pixels = int64_t{1} << 28;

std::unique_ptr<ImageFormat> format_named_for(Registry& registry, const std::string& extension) {
    const std::string type = extension == "jpg" ? "jpeg" : extension;
    if (!has_service(registry, Kind::image_format, type)) return nullptr;
    return make_service<ImageFormat>(registry, type);
}

std::unique_ptr<ImageFormat> any_format(Registry& registry) {
    if (has_service(registry, Kind::image_format, general_format))
        return make_service<ImageFormat>(registry, general_format);
    throw std::runtime_error(
        "this Lucida was built without OpenImageIO, which that image format needs; use .pfm or .ppm");
}

std::unique_ptr<ImageFormat> writer_for(Registry& registry, const fs::path& file) {
    const std::string extension = extension_of(file);
    if (auto format = format_named_for(registry, extension); format && format->writes(extension)) return format;
    if (auto format = any_format(registry); format->writes(extension)) return format;
    throw std::runtime_error(fmt::format(R"(cannot write {}: unknown image format "{}"; use .exr, .png or .jpg)",
                                         file.string(), file.extension().string()));
}

template <class Answer>
Answer ask_readers(Registry& registry, const fs::path& file,
                   std::optional<Answer> (ImageFormat::*question)(const fs::path&) const) {
    try {
        std::optional<Answer> answer;
        if (const auto format = format_named_for(registry, extension_of(file))) answer = (*format.*question)(file);
        if (!answer) answer = (*any_format(registry).*question)(file);
        if (!answer) throw std::runtime_error("unknown format");
        return *std::move(answer);
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("cannot read the image {}: {}", file.string(), error.what()));
    }
}

/// One such pixel in an environment map would spoil every sample of it.
void replace_non_finite(Bitmap& bitmap) {
    constexpr float largest_half = 65504;
    const auto mend = [](float x) { return is_finite(x) ? x : x > 0 ? largest_half : 0; };
    for (auto& [color, alpha] : bitmap.floats) {
        color = {mend(color.r), mend(color.g), mend(color.b)};
        alpha = mend(alpha);
    }
}

}  // namespace

std::string extension_of(const fs::path& file) {
    std::string extension = file.extension().string().erase(0, 1);
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

Bitmap blank_bitmap(int64_t width, int64_t height, Depth depth) {
    if (width < 1 || height < 1 || width > most_pixels / height) {
        throw std::runtime_error(fmt::format("it has {} x {} pixels, and the limit is 16384 x 16384", width, height));
    }
    Bitmap bitmap{.width = static_cast<int>(width), .height = static_cast<int>(height)};
    if (depth == Depth::bytes) {
        fill_large(bitmap.bytes, width * height, 0xff000000U);
    } else {
        fill_large(bitmap.floats, width * height, Rgba{});
    }
    return bitmap;
}

Bitmap read_bitmap(Registry& registry, const fs::path& file) {
    Bitmap bitmap = ask_readers(registry, file, &ImageFormat::read);
    replace_non_finite(bitmap);
    return bitmap;
}

std::map<std::string, std::string> read_metadata(Registry& registry, const fs::path& file) {
    auto fields = ask_readers(registry, file, &ImageFormat::metadata);
    std::erase_if(fields, [](const auto& field) { return !field.first.starts_with("lucida:"); });
    return fields;
}

void encode_image(Registry& registry, const fs::path& file, const Image& image, const Display& display) {
    writer_for(registry, file)->write(file, image, display);
}

void write_image(Registry& registry, const fs::path& file, const Image& image, const Display& display) {
    const auto format = writer_for(registry, file);
    replace_file(file, [&](const fs::path& draft) { format->write(draft, image, display); });
}

void check_image_output(Registry& registry, const fs::path& file) {
    check_replaceable(file);
    constexpr std::array common{"png", "jpg", "jpeg"};
    const bool known = std::ranges::count(common, extension_of(file)) > 0;
    if (!known || !has_service(registry, Kind::image_format, general_format)) load_image_writer(registry, file);
}

void load_image_writer(Registry& registry, const fs::path& file) { writer_for(registry, file); }

}  // namespace lucida
