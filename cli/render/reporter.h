/// Tells a person or a script how a render is going: a bar on stderr, or lines of JSON on stdout.
#pragma once

#include <lucida/render/render.h>

#include <chrono>

namespace lucida::cli {

enum class ProgressStyle { none, bar, json };

/// A bar on a terminal, and nothing when piped.
ProgressStyle default_progress_style();

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }

private:
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

enum class Ending { complete, time_limit, interrupted, skipped };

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

    /// `done` is what a checkpoint already held. The render ends after `time_limit` seconds at the latest.
    void start(const Render& render, double done = 0, double time_limit = infinity);
    /// Cheap enough to call at every step.
    void advance(const Progress& progress);
    void end(Ending ending, int samples);
    void print(const Costs& costs) const;

private:
    void clear_bar();

    ProgressStyle style;
    std::filesystem::path output;
    Stopwatch clock;
    double first_fraction = 0;
    double deadline = infinity;
    double next_report = 0;
    bool bar_shown = false;
};

}  // namespace lucida::cli
