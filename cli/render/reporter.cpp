#include "render/reporter.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace lucida::cli {
namespace {

using Json = nlohmann::ordered_json;

void print_line(const Json& event) {
    std::fputs((event.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n').c_str(), stdout);
    std::fflush(stdout);
}

std::string duration_text(double seconds) {
    const auto whole = std::llround(seconds);
    if (seconds < 10) return fmt::format("{:.1f} s", seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

void draw_bar(double fraction, int samples, double seconds_left) {
    winsize window{};
    const int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    const std::string left = std::isfinite(seconds_left) ? ", " + duration_text(seconds_left) + " left" : "";
    const int width = clamp(columns - 44, 0, 40);
    const std::string filled(static_cast<std::size_t>(fraction * width), '#');
    const std::string line =
        fmt::format("[{:-<{}}] {:3}%  {} spp{}", filled, width, static_cast<int>(fraction * 100), samples, left);
    std::fprintf(stderr, "\r%.*s\033[K", columns - 1, line.c_str());
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

ProgressStyle default_progress_style() { return isatty(STDERR_FILENO) != 0 ? ProgressStyle::bar : ProgressStyle::none; }

void Reporter::start(const Render& render, double time_limit) {
    clock = {};
    deadline = time_limit;
    if (style != ProgressStyle::json) return;
    print_line({{"event", "start"},
                {"output", output.string()},
                {"width", render.crop().width},
                {"height", render.crop().height},
                {"samples", render.samples()}});
}

void Reporter::skip() const {
    if (style == ProgressStyle::bar) std::fprintf(stderr, "%s is already complete\n", output.c_str());
    if (style == ProgressStyle::json) print_line({{"event", "skip"}, {"output", output.string()}});
}

void Reporter::advance(const Progress& progress) {
    const double seconds = clock.seconds();
    if (!first_fraction || progress.fraction < *first_fraction) {
        first_fraction = progress.fraction;
        first_seconds = seconds;
    }
    const double gained = progress.fraction - *first_fraction;
    const bool is_last = progress.fraction >= 1 && progress.pass_ended;
    if (style == ProgressStyle::none || (!is_last && (seconds < next_report || gained <= 0))) return;
    const double at_this_pace = gained > 0 ? (seconds - first_seconds) * (1 - progress.fraction) / gained : 0;
    const double left = std::max(0.0, std::min(at_this_pace, deadline - seconds));
    const double fraction = shown_fraction =
        std::clamp(std::max(progress.fraction, seconds / deadline), shown_fraction, 1.0);
    next_report = seconds + (style == ProgressStyle::bar ? 0.1 : 0.5);
    if (style == ProgressStyle::bar) {
        draw_bar(fraction, progress.samples, left);
        bar_shown = true;
        return;
    }
    print_line({{"event", "progress"},
                {"output", output.string()},
                {"fraction", fraction},
                {"samples", progress.samples},
                {"seconds", seconds},
                {"seconds_left", left}});
}

void Reporter::end(Ending ending, int samples) {
    clear_bar();
    if (style == ProgressStyle::bar) {
        std::fprintf(stderr, "Wrote %s: %d spp in %s\n", output.c_str(), samples,
                     duration_text(clock.seconds()).c_str());
    } else if (style == ProgressStyle::json) {
        print_line({{"event", "end"},
                    {"output", output.string()},
                    {"status", name_of(ending)},
                    {"samples", samples},
                    {"seconds", clock.seconds()}});
    }
}

void Reporter::print(const Costs& costs) const {
    const RenderStatistics& render = costs.render;
    const auto rays = static_cast<double>(render.rays + render.shadow_rays);
    const Json figures{{"load_seconds", costs.load_seconds},
                       {"render_seconds", render.seconds},
                       {"write_seconds", costs.write_seconds},
                       {"triangles", costs.scene.triangles},
                       {"other_primitives", costs.scene.other_primitives},
                       {"instances", costs.scene.instances},
                       {"emitters", costs.scene.emitters},
                       {"samples", render.samples},
                       {"non-finite_samples", render.non_finite_samples},
                       {"rays", render.rays},
                       {"shadow_rays", render.shadow_rays},
                       {"million_rays_a_second", render.seconds > 0 ? rays / render.seconds / 1e6 : 0},
                       {"peak_megabytes", peak_megabytes()}};
    Json event{{"event", "statistics"}, {"output", output.string()}};
    for (const auto& [key, value] : figures.items()) {
        std::string name = key;
        if (style == ProgressStyle::json) {
            std::ranges::replace(name, '-', '_');
            event[name] = value;
        } else {
            std::ranges::replace(name, '_', ' ');
            const std::string text =
                value.is_number_float() ? fmt::format("{:.3f}", value.get<double>()) : value.dump();
            std::printf("%-24s%s\n", name.c_str(), text.c_str());
        }
    }
    if (style == ProgressStyle::json) print_line(event);
}

void Reporter::clear_bar() {
    if (std::exchange(bar_shown, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace lucida::cli
