/// A pipeline of a serial, a parallel and a serial stage, on threads that the thread sanitizer can follow.
#pragma once

#include <tbb/parallel_for.h>

#include <tuple>
#include <vector>

namespace tbb {

enum class filter_mode { parallel, serial_in_order };

struct flow_control {
    void stop() { stopped = true; }
    bool stopped = false;
};

template <class... Stages>
struct filters {
    std::tuple<Stages...> stages;

    template <class Next>
    filters<Stages..., Next> operator&(const filters<Next>& next) const {
        return {std::tuple_cat(stages, next.stages)};
    }
};

template <class In, class Out, class Stage>
filters<Stage> make_filter(filter_mode /*mode*/, const Stage& stage) {
    return {{stage}};
}

template <class First, class Middle, class Last>
void parallel_pipeline(std::size_t at_once, const filters<First, Middle, Last>& chain) {
    for (flow_control flow; !flow.stopped;) {
        std::vector<decltype(std::get<0>(chain.stages)(flow))> items;
        while (items.size() < at_once && !flow.stopped) items.push_back(std::get<0>(chain.stages)(flow));
        if (flow.stopped) items.pop_back();
        parallel_for(std::size_t{0}, items.size(),
                     [&](std::size_t i) { items[i] = std::get<1>(chain.stages)(items[i]); });
        for (const auto& item : items) std::get<2>(chain.stages)(item);
    }
}

}  // namespace tbb
