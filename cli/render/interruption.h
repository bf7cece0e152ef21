/// Ctrl-C, SIGTERM and SIGHUP, as a request to stop.
#pragma once

#include <atomic>
#include <stop_token>

namespace lucida::cli {

/// Must be made before any other thread starts, and lives until the process ends.
class Interruption {
public:
    static Interruption& watch();

    /// Until this is called there is nothing to save, and a signal ends the process at once.
    void defer() { deferred = true; }
    /// As if SIGTERM had come.
    void raise();

    std::stop_token token() const { return source.get_token(); }
    bool came() const { return source.stop_requested(); }
    /// As shells report a death by that signal.
    int exit_status() const { return 128 + signal; }

private:
    Interruption() = default;
    void take(int number);

    std::stop_source source;
    std::atomic<bool> deferred = false;
    std::atomic<int> signal = 0;
};

}  // namespace lucida::cli
