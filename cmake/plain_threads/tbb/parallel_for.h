/// Stands in for TBB's header under the thread sanitizer, which cannot see how a TBB that was built without it hands
/// work over, and would report a race in every loop. These loops run on threads that it sees start and end.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/partitioner.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace tbb {

template <class Index, class Body>
void parallel_for(Index first, Index last, const Body& body, const simple_partitioner& /*partitioner*/ = {}) {
    if (last <= first) return;
    // Relaxed, or taking a turn would order the threads and hide their races.
    std::atomic<Index> next = first;
    const auto work = [&] {
        for (Index i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < last;) body(i);
    };
    std::vector<std::future<void>> helpers(std::min<Index>(this_task_arena::max_concurrency(), last - first) - 1);
    for (auto& helper : helpers) helper = std::async(std::launch::async, work);
    work();
    for (auto& helper : helpers) helper.get();
}

template <class Index, class Body>
void parallel_for(Index first, Index last, Index step, const Body& body) {
    parallel_for(Index{0}, (last - first + step - 1) / step, [&](Index i) { body(first + i * step); });
}

template <class Index, class Body>
void parallel_for(const blocked_range<Index>& range, const Body& body) {
    const auto grain = static_cast<Index>(range.grainsize());
    parallel_for(range.begin(), range.end(), grain,
                 [&](Index first) { body(blocked_range<Index>(first, std::min(first + grain, range.end()))); });
}

}  // namespace tbb
