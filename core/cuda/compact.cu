/// Moves the marked lanes to the front, in order and in place.

#include "cuda/wave_state.h"

namespace lucida {
namespace {

constexpr int tile_lanes = 256;
constexpr int scan_threads = 1024;
constexpr int words_at_once = 32;

struct Tally {
    int lanes = 0;
    int tiles = 0;
    uint32_t* marks = nullptr;   ///< A bit for each lane.
    int* starts = nullptr;       ///< Where each tile's lanes go, and then their count.
    int* rounds_read = nullptr;  ///< For each tile.
    int* tickets = nullptr;
};

struct WordList {
    Columns words[words_at_once];
    int size = 0;
};

__global__ void count_marks(Tally tally, Lanes<Flag> keep) {
    const int lane = static_cast<int>(blockIdx.x * tile_lanes + threadIdx.x);
    const bool marked = lane < tally.lanes && keep[lane];
    const uint32_t marks = __ballot_sync(~0U, marked);
    const int count = __syncthreads_count(marked);
    if (lane % 32 == 0) tally.marks[lane / 32] = marks;
    if (threadIdx.x != 0) return;
    tally.starts[blockIdx.x] = count;
    tally.rounds_read[blockIdx.x] = 0;
}

__global__ void sum_counts(Tally tally, int* total) {
    __shared__ int sums[scan_threads];
    const int thread = static_cast<int>(threadIdx.x);
    const int share = (tally.tiles + scan_threads - 1) / scan_threads;
    const int end = min((thread + 1) * share, tally.tiles);
    int own = 0;
    for (int tile = thread * share; tile < end; ++tile) own += tally.starts[tile];
    int sum = own;
    for (int reach = 1; reach < scan_threads; reach *= 2) {
        sums[thread] = sum;
        __syncthreads();
        if (thread >= reach) sum += sums[thread - reach];
        __syncthreads();
    }
    for (int tile = thread * share, start = sum - own; tile < end; ++tile) {
        const int count = tally.starts[tile];
        tally.starts[tile] = start;
        start += count;
    }
    if (thread < scan_threads - 1) return;
    *total = tally.starts[tally.tiles] = sum;
    *tally.tickets = 0;
}

/// A tile may write once those in its way have been read. Tiles are handed out in order, so those are under way.
__global__ void move_words(Tally tally, const WordList list, int round) {
    __shared__ int ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(tally.tickets, 1);
    __syncthreads();
    const int tile = ticket - round * tally.tiles;
    const int from = tile * tile_lanes + static_cast<int>(threadIdx.x);
    const uint32_t marks = tally.marks[from / 32];
    int to = tally.starts[tile] + __popc(marks & ((1U << from % 32) - 1));
    for (int warp = tile * tile_lanes / 32; warp < from / 32; ++warp) to += __popc(tally.marks[warp]);
    const bool moves = (marks >> from % 32 & 1U) != 0 && to != from;

    Word values[words_at_once] = {};
#pragma unroll
    for (int k = 0; k < words_at_once; ++k) {
        if (moves && k < list.size) values[k] = list.words[k].word(Lane::at(from), 0);
    }
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        volatile int* const read = tally.rounds_read;
        read[tile] = round + 1;
        const int last = min((tally.starts[tile + 1] - 1) / tile_lanes, tile - 1);
        for (int other = tally.starts[tile] / tile_lanes; other <= last; ++other) {
            while (read[other] <= round) {
            }
        }
        __threadfence();
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < words_at_once; ++k) {
        if (moves && k < list.size) list.words[k].word(Lane::at(to), 0) = values[k];
    }
}

}  // namespace

int Wave::compact(int count, Lanes<Flag> keep, std::initializer_list<Columns> arrays) {
    if (count <= 0) return 0;
    WaveState& state = *WaveState::current;
    const Scope scope(state);
    const int tiles = (count + tile_lanes - 1) / tile_lanes;
    const Tally tally{count,
                      tiles,
                      state.scratch.array<uint32_t>(tiles * tile_lanes / 32),
                      state.scratch.array<int>(tiles + 1),
                      state.scratch.array<int>(tiles),
                      state.scratch.array<int>(1)};
    gpu::launch(count_marks, tiles, tile_lanes, tally, keep);
    gpu::launch(sum_counts, 1, scan_threads, tally, state.answer.place());
    state.answer.expect();

    std::vector<WordList> lists;
    for (const Columns& array : arrays) {
        for (std::ptrdiff_t word = 0; word < array.width; ++word) {
            if (lists.empty() || lists.back().size == words_at_once) lists.emplace_back();
            lists.back().words[lists.back().size++] = {array.data + word * block_size, array.stride, 1};
        }
    }
    for (int round = 0; const WordList& list : lists) gpu::launch(move_words, tiles, tile_lanes, tally, list, round++);
    return state.answer.await();
}

}  // namespace lucida
