/// Tells a person or a script how a render is going: a bar on stderr, or lines of JSON on stdout.
#pragma once

#include "render/output.h"
#include "render/stopwatch.h"

#include <lucida/render/render.h>

namespace lucida::cli {

enum class ProgressStyle { none, bar, json };

/// A bar on a terminal, and nothing when piped.
ProgressStyle default_progress_style();

struct Costs {
    double load_seconds = 0;
    double write_seconds = 0;
    SceneStatistics scene{};
    RenderStatistics render{};
};

/// For one image.
class Reporter {
public:
    Reporter(ProgressStyle wanted, std::filesystem::path image) : style(wanted), output(std::move(image)) {}
    Reporter(const Reporter&) = delete;
    Reporter& operator=(const Reporter&) = delete;
    ~Reporter() { clear_bar(); }

    /// The render ends after `time_limit` seconds at the latest.
    void start(const Render& render, double time_limit);
    void skip() const;
    /// Cheap enough to call at every step.
    void advance(const Progress& progress);
    void end(Ending ending, int samples);
    void print(const Costs& costs) const;

private:
    void clear_bar();

    ProgressStyle style;
    std::filesystem::path output;
    Stopwatch clock;
    /// The pace is measured from the first report on, since a checkpoint may have held any part.
    std::optional<double> first_fraction;
    double first_seconds = 0;
    double shown_fraction = 0;
    double deadline = forever;
    double next_report = 0;
    bool bar_shown = false;
};

}  // namespace lucida::cli
