#include "render/settings.h"

#include <climits>

namespace lucida::cli {
namespace {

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

void OutputSettings::declare(Arguments& arguments) {
    arguments.heading("Output");
    arguments.add("-o,--output", "FILE", "The image; its extension gives the format", into(file));
    arguments.add("--exposure", "STOPS", "Brighten or darken an 8-bit image", [this](const std::string& text) {
        display.exposure = number(text, -64.0F, 64.0F, "a number from -64 to 64");
    });
    arguments.add("--tone-map", "CURVE", "clip (the default), reinhard or filmic", [this](const std::string& text) {
        display.tone_map = static_cast<ToneMap>(choice(text, {"clip", "reinhard", "filmic"}));
    });
}

void RenderSettings::declare(Arguments& arguments) {
    source.declare(arguments);
    arguments.plugin_folders(plugin_folders);
    arguments.add("-t,--threads", "N", "0, the default, uses all cores", [this](const std::string& text) {
        threads = number(text, 0, 4096, "a whole number from 0 to 4096");
    });
    arguments.add("--progress", "STYLE", "bar (on a terminal), json or none", [this](const std::string& text) {
        progress = static_cast<ProgressStyle>(choice(text, {"none", "bar", "json"}));
    });
    arguments.flag("--stats", statistics, "Print times, counts and memory at the end");
    output.declare(arguments);
    declare_picture(arguments, options);
}

}  // namespace lucida::cli
