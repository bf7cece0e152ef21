#include "cuda/memory.h"

#include <malloc.h>

#include <array>
#include <atomic>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <utility>
#include <vector>

constinit thread_local dim3 threadIdx;
constinit thread_local dim3 blockIdx;
constinit thread_local dim3 blockDim;

namespace {

using boost::context::fiber;

constexpr unsigned warp_size = 32;
constexpr std::size_t card_bytes = 128U << 20U;
std::atomic<std::size_t> used_bytes = 0;

/// Where the threads of a warp, or of a block, wait for each other and add up their votes.
struct Meeting {
    unsigned arrived = 0;
    unsigned votes = 0;
    unsigned result = 0;
    unsigned held = 0;
};

/// Each thread of a block is a fibre, which gives way only at a Meeting.
struct Block {
    boost::context::pooled_fixedsize_stack stacks{64U << 10U};
    fiber scheduler;
    Meeting all;
    std::array<Meeting, 32> warps;
};

thread_local Block block;

unsigned meet(Meeting& meeting, unsigned size, unsigned vote) {
    meeting.votes += vote;
    if (++meeting.arrived == size) meeting = {0, 0, meeting.votes, meeting.held + 1};
    for (const unsigned held = meeting.held; meeting.arrived != 0 && meeting.held == held;) {
        block.scheduler = std::move(block.scheduler).resume();
    }
    return meeting.result;
}

fiber start_thread(const std::function<void()>& kernel) {
    return fiber(std::allocator_arg, block.stacks,
                 [&kernel](fiber&& scheduler) {
                     block.scheduler = std::move(scheduler);
                     kernel();
                     return std::move(block.scheduler);
                 })
        .resume();
}

}  // namespace

unsigned __ballot_sync(unsigned /*threads*/, bool vote) {
    return meet(block.warps.at(threadIdx.x / warp_size), warp_size, vote ? 1U << threadIdx.x % warp_size : 0);
}

int __syncthreads_count(bool vote) { return static_cast<int>(meet(block.all, blockDim.x, vote ? 1 : 0)); }

void run_emulated_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
    blockDim.x = threads;
    std::vector<fiber> fibres(threads);
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
        for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) {
            // If the first thread has waited for none, the others need no fibres.
            if (threadIdx.x > 0 && !fibres[0]) {
                kernel();
            } else {
                fibres[threadIdx.x] = start_thread(kernel);
            }
        }
        for (bool waiting = static_cast<bool>(fibres[0]); std::exchange(waiting, false);) {
            for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) {
                fiber& thread = fibres[threadIdx.x];
                if (thread) waiting |= static_cast<bool>(thread = std::move(thread).resume());
            }
        }
    }
}

cudaError_t cudaMallocAsync(void** start, std::size_t size, int /*stream*/) {
    if (used_bytes + size > card_bytes) return cudaErrorMemoryAllocation;
    *start = std::memset(memalign(256, size), 0x7b, size);
    used_bytes += malloc_usable_size(*start);
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* start, int /*stream*/) {
    used_bytes -= malloc_usable_size(start);
    std::free(start);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    *total = card_bytes;
    *free = card_bytes - used_bytes;
    return cudaSuccess;
}

lucida::gpu::Memory lucida::gpu::allocate_chunk() { return allocate(chunk_size()); }
