#include "render/crew.h"

#include "render/stopwatch.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace lucida::cli {
namespace {

using namespace std::chrono_literals;

/// The last byte of a message.
enum Tag : char { greeting = 'g', task_given = 't', task_done = 'd', interrupted = 'i', dismissed = 'x' };

Tag take_tag(Message& message) {
    const auto tag = static_cast<Tag>(message.bytes.back());
    message.bytes.pop_back();
    return tag;
}

void send(Cluster& cluster, int rank, Tag tag, std::string bytes = {}) {
    cluster.send(rank, bytes += static_cast<char>(tag));
}

}  // namespace

bool Crew::is_launched() {
    const char* const size = std::getenv("OMPI_COMM_WORLD_SIZE");
    return size != nullptr && std::string_view(size) != "1";
}

Crew::Crew(Registry& registry, Interruption& signals) : interruption(signals) {
    if (!has_service(registry, Kind::cluster, "mpi")) {
        throw std::runtime_error("this build cannot run under mpirun; install libopenmpi-dev and build again");
    }
    cluster = make_service<Cluster>(registry, "mpi");
    cluster->join();
}

void Crew::enlist(Worker own_worker, std::string work_digest) {
    worker = std::move(own_worker);
    digest = std::move(work_digest);
    states.assign(size(), State::loading);
    states[0] = State::idle;
    if (!leads()) serve();
}

/// An interrupted rank stays, because the launcher kills all others soon after the first has gone.
void Crew::serve() {
    interruption.defer();
    send(*cluster, 0, greeting, digest);
    for (bool told = false;;) {
        if (interruption.came() && !std::exchange(told, true)) send(*cluster, 0, interrupted);
        auto message = cluster->poll();
        if (!message) {
            std::this_thread::sleep_for(500us);
        } else if (take_tag(*message) == dismissed) {
            return cluster->leave();
        } else if (auto result = told ? std::nullopt : worker(message->bytes)) {
            send(*cluster, 0, task_done, *std::move(result));
        }
    }
}

std::optional<int> Crew::idle_rank() const {
    const auto found = std::ranges::find(states, State::idle);
    return found == states.end() ? std::nullopt : std::optional(static_cast<int>(found - states.begin()));
}

bool Crew::is_busy() const { return std::ranges::count(states, State::busy) > 0; }

void Crew::assign(int rank, std::string task) {
    states[rank] = State::busy;
    if (rank == 0) {
        own_task = std::async(std::launch::async, worker, std::move(task));
    } else {
        send(*cluster, rank, task_given, std::move(task));
    }
}

std::optional<Message> Crew::collect() {
    // Rank 0's own result comes first, or a large job would starve it.
    const auto own_is_ready = [&](auto wait) {
        return own_task.valid() && own_task.wait_for(wait) == std::future_status::ready;
    };
    if (own_is_ready(0ms)) {
        states[0] = State::idle;
        auto result = own_task.get();
        return result ? std::optional(Message{0, *std::move(result)}) : std::nullopt;
    }
    auto message = cluster->poll();
    if (!message) {
        own_task.valid() ? static_cast<void>(own_is_ready(3ms)) : std::this_thread::sleep_for(1ms);
        return std::nullopt;
    }
    states[message->sender] = State::idle;
    const Tag tag = take_tag(*message);
    if (tag == interrupted) interruption.raise();
    if (tag == greeting && message->bytes != digest) {
        throw std::runtime_error(
            fmt::format("rank {} has another scene, other files or other options than rank 0", message->sender));
    }
    return tag == task_done ? std::move(message) : std::nullopt;
}

void Crew::dismiss() {
    constexpr double seconds_to_save = 5;
    for (Stopwatch waited; std::ranges::count(states, State::idle) < size(); collect()) {
        if (!interruption.came()) waited = {};
        if (waited.seconds() > seconds_to_save) break;
    }
    if (interruption.came()) return;
    for (int rank = 1; rank < size(); ++rank) send(*cluster, rank, dismissed);
    cluster->leave();
}

}  // namespace lucida::cli
