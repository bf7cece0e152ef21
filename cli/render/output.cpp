#include "render/output.h"

#include <lucida/image_format.h>
#include <lucida/render/denoise.h>
#include <lucida/render/output_file.h>

#include <fmt/core.h>

#include <algorithm>

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

const std::string exposure_field = "lucida:exposure";
const std::string tone_map_field = "lucida:tone_map";

float exposure_from(std::string_view text) { return number(text, -64.0F, 64.0F, "a number from -64 to 64"); }
ToneMap tone_map_from(std::string_view text) {
    return static_cast<ToneMap>(choice(text, {"clip", "reinhard", "filmic"}));
}

Display display_of(const Metadata& metadata) {
    Display display;
    if (metadata.contains(exposure_field)) display.exposure = exposure_from(metadata.at(exposure_field));
    if (metadata.contains(tone_map_field)) display.tone_map = tone_map_from(metadata.at(tone_map_field));
    return display;
}

bool is_guide(const Layer& layer) { return layer.name == albedo_guide || layer.name == normal_guide; }

}  // namespace

void OutputSettings::declare(Arguments& arguments, Count file_count) {
    arguments.heading("Output");
    arguments.add("-o,--output", "FILE", "The image; its extension gives the format", into(file), file_count);
    arguments.add("--exposure", "STOPS", "Brighten or darken an 8-bit image", [this](const std::string& text) {
        display[exposure_field] = fmt::format("{}", exposure_from(text));
    });
    arguments.add("--tone-map", "CURVE", "For an 8-bit image: clip (the default), reinhard or filmic",
                  [this](const std::string& text) {
                      tone_map_from(text);
                      display[tone_map_field] = text;
                  });
}

std::string_view name_of(Ending ending) {
    return ending == Ending::complete ? "complete" : ending == Ending::time_limit ? "time_limit" : "interrupted";
}

bool holds_layers(const fs::path& file) { return extension_of(file) == "exr"; }
bool has_layers(const FilmLayout& layout) { return !std::ranges::all_of(layout.layers, is_guide); }
bool needs_denoising(const FilmLayout& layout) { return std::ranges::any_of(layout.layers, is_guide); }

void refuse_to_overwrite(const fs::path& output, const fs::path& input) {
    if (std::error_code missing; fs::equivalent(output, input, missing)) {
        throw std::runtime_error(fmt::format("cannot write {}: it is one of the inputs", output.string()));
    }
}

bool write_result(Registry& registry, const fs::path& file, const Accumulation& sums, Ending ending,
                  const std::stop_token& stop) {
    Image image = sums.image();
    image.metadata["lucida:status"] = name_of(ending);
    if (needs_denoising(sums.layout) && ending != Ending::interrupted) {
        if (!denoise(registry, image, DenoiseQuality::best, stop)) return false;
        image.metadata["lucida:denoised"] = "true";
    }
    drop_guides(image);
    write_image(registry, file, image, display_of(image.metadata));
    return true;
}

void write_checkpoint(const fs::path& file, const CheckpointLabel& label, const Accumulation& sums) {
    replace_file(file, [&](const fs::path& draft) { append_checkpoint(draft, label, sums); });
}

bool part_is_picture(const fs::path& file) {
    // Readers of these formats take no notice of bytes after the picture.
    const std::string extension = extension_of(file);
    return extension == "exr" || extension == "png" || extension == "jpg" || extension == "jpeg";
}

void write_part(Registry& registry, const fs::path& file, const CheckpointLabel& label, const Accumulation& sums) {
    replace_file(file, [&](const fs::path& draft) {
        if (part_is_picture(file)) {
            Image image = sums.image();
            drop_guides(image);
            image.metadata["lucida:status"] = fmt::format("part {}/{}", label.shard.number, label.shard.count);
            encode_image(registry, draft, image, display_of(image.metadata));
        }
        append_checkpoint(draft, label, sums);
    });
}

}  // namespace lucida::cli
