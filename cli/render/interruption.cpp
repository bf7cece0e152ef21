#include "render/interruption.h"

#include "render/stopwatch.h"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace lucida::cli {

Interruption& Interruption::watch() {
    sigset_t signals{};
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // A blocked signal arrives even if nohup has set it to be ignored.
    struct sigaction hangup{};
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // The render is worth more than whoever reads its progress.
    std::signal(SIGPIPE, SIG_IGN);

    static Interruption& only = *new Interruption;
    std::thread([signals] {
        Stopwatch since_first;
        for (int number = 0; sigwait(&signals, &number) == 0;) {
            // Launchers send a signal twice over; only a person sends Ctrl-C again a while later.
            const bool insists = only.came() && number == SIGINT && since_first.seconds() > 1;
            if (!only.deferred || insists) std::_Exit(128 + number);
            if (!only.came()) since_first = {};
            only.take(number);
        }
    }).detach();
    return only;
}

void Interruption::raise() { take(SIGTERM); }

void Interruption::take(int number) {
    int none = 0;
    signal.compare_exchange_strong(none, number);
    source.request_stop();
}

}  // namespace lucida::cli
