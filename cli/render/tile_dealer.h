/// One image on many ranks. A task is some tiles with their sums so far, and the count of samples to bring them to;
/// the same tiles come back. Rank 0 thus always holds all that is finished, and can save it at any moment.
#pragma once

#include "render/crew.h"
#include "render/job.h"

#include <set>

namespace lucida::cli {

/// A rank's side. Nothing if it was stopped.
std::optional<std::string> render_tiles(Render& render, const std::string& task, const std::stop_token& stop);

class TileDealer final : public Engine {
public:
    TileDealer(Crew& ranks, Job& image, int threads_a_rank);

    bool run(const std::stop_token& stop, const Report& report) override;
    RenderStatistics statistics() const override { return totals; }

private:
    struct Hand {
        Share share;
        double paths = 0;
        Stopwatch clock;
        double paths_a_second = 0;  ///< In its last task.
    };

    Progress survey();
    void put_back(int tile);
    double paths_for(const Hand& hand) const;
    void deal(int rank);
    void take_back(const Message& result);

    Crew& crew;
    Job& job;
    Accumulation& sums;
    int threads;
    std::vector<int> tiles;
    std::vector<Hand> hands;
    /// Tiles that need samples and are in no hand: by their samples, then shuffled so that tasks cost about the same.
    std::set<std::tuple<int, uint32_t, int>> waiting;
    double paths_left = 0;
    bool started = false;
    RenderStatistics totals;
};

}  // namespace lucida::cli
