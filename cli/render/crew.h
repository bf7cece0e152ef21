/// The processes of a job under mpirun. Rank 0 hands out tasks, and works on them too, in a thread of its own.
#pragma once

#include "render/interruption.h"

#include <lucida/cluster.h>

#include <future>

namespace lucida::cli {

class Crew {
public:
    /// Does a task and returns its result, or nothing if it was interrupted.
    using Worker = std::function<std::optional<std::string>(const std::string& task)>;

    /// Whether a launcher started this process as one of several.
    static bool is_launched();

    Crew(Registry& registry, Interruption& signals);

    bool leads() const { return cluster->rank == 0; }
    int size() const { return cluster->size; }

    /// Every rank calls this, with a digest of the work, which must be the same for all. Rank 0 returns at once, and
    /// the others when they are dismissed.
    void enlist(Worker own_worker, std::string work_digest);

    /// Instead of `enlist`, where there is no work.
    void disband() { cluster->leave(); }

    // The rest is for rank 0.

    /// Ranks join as they finish loading.
    std::optional<int> idle_rank() const;
    bool is_busy() const;
    void assign(int rank, std::string task);
    /// Waits a moment for a result. Throws what rank 0's own worker threw.
    std::optional<Message> collect();
    /// Lets the tasks in hand end, and then the other ranks. After an interruption it waits only briefly, and leaves
    /// them to the launcher.
    void dismiss();

private:
    enum class State { loading, idle, busy };

    void serve();

    std::unique_ptr<Cluster> cluster;
    Interruption& interruption;
    Worker worker;
    std::string digest;
    std::vector<State> states;
    std::future<std::optional<std::string>> own_task;
};

}  // namespace lucida::cli
