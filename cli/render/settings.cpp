#include "render/settings.h"

#include <lucida/render/output_file.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <climits>

namespace lucida::cli {
namespace {

namespace fs = std::filesystem;

constexpr int last_frame = 10'000'000;
/// With --noise and no --spp. The scene's count, meant for even sampling, would cut the noisiest tiles short.
constexpr int most_adaptive_samples = 16384;

double seconds_from(std::string_view text) { return number(text, 1e-3, 1e9, "a positive number of seconds"); }

/// Whole numbers with any of `separators` between them.
template <std::size_t Length>
std::array<int, Length> integers(std::string_view text, std::string_view separators, int low,
                                 const std::string& expected) {
    std::array<int, Length> values{};
    for (int& value : values) {
        const std::size_t end = &value == &values.back() ? text.size() : text.find_first_of(separators);
        if (end == std::string_view::npos) throw UsageError(expected);
        std::string_view digits = text.substr(0, end);
        while (digits.starts_with(' ')) digits.remove_prefix(1);
        value = number(digits, low, INT_MAX, expected);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return values;
}

void declare_picture(Arguments& arguments, RenderOptions& options) {
    arguments.heading("Instead of the scene's");
    arguments.add("--spp", "N", "Samples a pixel", [&](const std::string& text) {
        options.samples = number(text, 1, 1 << 24, "a whole number from 1 to 16777216");
    });
    arguments.add("--size", "WxH", "The film's size in pixels", [&](const std::string& text) {
        const auto [width, height] = integers<2>(text, "xX", 1, "a size such as 1280x720");
        options.size = {width, height};
    });
    arguments.add("--crop", "X,Y,W,H", "Only these pixels, from the top left", [&](const std::string& text) {
        const auto [x, y, width, height] = integers<4>(text, ",", 0, "four whole numbers, X,Y,W,H");
        if (width == 0 || height == 0) throw UsageError("a width and a height of at least 1");
        options.crop = {x, y, width, height};
    });
    arguments.add("--seed", "N", "Another seed gives other noise", [&](const std::string& text) {
        options.seed = number(text, 0U, UINT_MAX, "a whole number from 0 to 4294967295");
    });
    arguments.add("--integrator", "TYPE", "Keeps each parameter that it declares", into(options.integrator));
    arguments.add("--sampler", "TYPE", "Keeps each parameter that it declares", into(options.sampler));
    arguments.add("-s,--camera", "ID", "A sensor's id, or its position from 0", into(options.camera));
}

}  // namespace

void RenderSettings::declare(Arguments& arguments) {
    source.declare(arguments);
    arguments.plugin_folders(plugin_folders);
    arguments.add("-t,--threads", "N", "0, the default, uses all cores", [this](const std::string& text) {
        threads = number(text, 0, 4096, "a whole number from 0 to 4096");
    });
    arguments.add("--device", "NAME", "cpu, the default, or cuda", [this](const std::string& text) {
        options.device = static_cast<Device>(choice(text, {"cpu", "cuda"}));
    });
    arguments.add("--progress", "STYLE", "bar (on a terminal), json or none", [this](const std::string& text) {
        progress = static_cast<ProgressStyle>(choice(text, {"none", "bar", "json"}));
    });
    arguments.flag("--stats", statistics, "Print times, counts and memory at the end");
    output.declare(arguments, Count::optional);
    const auto read_layers = [this](const std::string& text) {
        try {
            std::ranges::copy(parse_layers(text), std::back_inserter(options.layers));
        } catch (const std::invalid_argument& error) {
            throw UsageError(fmt::format("a list of outputs ({})", error.what()));
        }
    };
    arguments.add("--aov", "LIST",
                  "Layers for an EXR: albedo, normal, depth, position, uv, variance, object_id, material_id",
                  read_layers, Count::any);
    arguments.flag("--denoise", options.for_denoising, "Remove the noise, with Open Image Denoise");
    declare_picture(arguments, options);
    declare_stopping(arguments);
    declare_sharing(arguments);
}

void RenderSettings::declare_stopping(Arguments& arguments) {
    arguments.heading("Stopping and resuming");
    arguments.add("--noise", "LEVEL", "Sample where needed, to a relative error such as 0.02; --spp is then the most",
                  [this](const std::string& text) {
                      options.noise = number(text, 1e-5F, 1.0F, "a relative error from 0.00001 to 1, such as 0.02");
                  });
    arguments.add("--time-limit", "SECONDS", "Stop each image after this long",
                  [this](const std::string& text) { time_limit = seconds_from(text); });
    arguments.add("--checkpoint", "FILE", "Save progress here, and resume from it if it exists", into(checkpoint));
    arguments.add("--checkpoint-interval", "SECONDS", "How often to save; by default, each minute",
                  [this](const std::string& text) { checkpoint_interval = seconds_from(text); });
}

void RenderSettings::declare_sharing(Arguments& arguments) {
    arguments.heading("Animations and farms");
    arguments.add(
        "--frames", "A:B", "Frames A to B, into files named as frame.####.exr", [this](const std::string& text) {
            const std::string expected =
                fmt::format("a first and a last frame, such as 1:250, within {} of zero", last_frame);
            const auto [first, last] =
                integers<2>(text.find(':') == std::string::npos ? text + ':' + text : text, ":", -last_frame, expected);
            if (first > last || last > last_frame) throw UsageError(expected);
            frames = {first, last};
        });
    arguments.add("--fps", "N", "Frame F shows the time F / N; the default is 1",
                  [this](const std::string& text) { frames_a_second = number(text, 1e-6, 1e6, "a positive number"); });
    arguments.add("--shard", "I/N", "Render part I of N, for `lucida merge`; with --frames, every Nth frame",
                  [this](const std::string& text) {
                      const std::string expected = "I/N, with I from 1 to N";
                      const auto [number, count] = integers<2>(text, "/", 1, expected);
                      if (number > count) throw UsageError(expected);
                      shard = {number, count};
                  });
}

void RenderSettings::complete() {
    fs::path& file = output.file;
    if (file.empty()) {
        const std::string part = writes_part() ? fmt::format(".{}.part", shard.value_or(Shard{}).number) : ".exr";
        file = source.file.stem().string() + (frames ? ".####" : "") + part;
    }
    if (frames && !is_numbered(file))
        throw UsageError("--frames needs an output with # for the number, such as frame.####.exr");
    if (!options.layers.empty() && !writes_part() && !holds_layers(file))
        throw UsageError("--aov needs an .exr output");
    if (checkpoint_interval && checkpoint.empty()) throw UsageError("--checkpoint-interval needs --checkpoint");
    if (!checkpoint.empty() &&
        fs::weakly_canonical(fs::absolute(checkpoint)) == fs::weakly_canonical(fs::absolute(file))) {
        throw UsageError("the checkpoint and the output must be different files");
    }
    if (options.noise > 0 && !options.samples) options.samples = most_adaptive_samples;
    options.extendable = !checkpoint.empty() || writes_part();
    options.hurried = time_limit < forever;
}

RenderOptions RenderSettings::options_for(std::optional<int> frame) const {
    RenderOptions timed = options;
    timed.time = static_cast<float>(frame.value_or(0) / frames_a_second);
    return timed;
}

Metadata RenderSettings::metadata() const {
    Metadata fields = output.display;
    fields["lucida:scene"] = source.file.filename().string();
    fields["lucida:parameters"] =
        nlohmann::json(source.definitions).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    if (!options.camera.empty()) fields["lucida:camera"] = options.camera;
    if (const auto crop = options.crop)
        fields["lucida:crop"] = fmt::format("{},{},{},{}", crop->x, crop->y, crop->width, crop->height);
    if (options.noise > 0) fields["lucida:noise"] = fmt::format("{}", options.noise);
    if (time_limit < forever) fields["lucida:time_limit"] = fmt::format("{}", time_limit);
    return fields;
}

void RenderSettings::check_places(Registry& registry, const fs::path& image, const fs::path& saved) const {
    writes_part() && !part_is_picture(image) ? check_replaceable(image) : check_image_output(registry, image);
    if (!saved.empty()) check_replaceable(saved);
}

void RenderSettings::check_first_places(Registry& registry) const {
    // A frame's own file may be finished and protected; each is checked when its turn comes.
    if (frames) return check_image_output(registry, output.file);
    check_places(registry, output.file, checkpoint);
}

}  // namespace lucida::cli
