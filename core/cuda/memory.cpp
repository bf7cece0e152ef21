#include "cuda/memory.h"

#include <algorithm>

namespace lucida::gpu {
namespace {

constexpr std::size_t megabyte = 1U << 20U;

std::size_t aligned(std::size_t size) { return (size + 255) / 256 * 256; }

}  // namespace

void check(cudaError_t status) {
    if (status != cudaSuccess) throw DeviceError(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

void refuse_host_loop() {
    throw DeviceError(
        "a plugin touches lanes outside a for_each whose lambda is marked LUCIDA_GPU, so it cannot run on the GPU");
}

void finish() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

void copy(void* to, const void* from, std::size_t size) {
    check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, cudaStreamPerThread));
}

void clear(void* start, std::size_t size) { check(cudaMemsetAsync(start, 0, size, cudaStreamPerThread)); }

Memory allocate(std::size_t size) {
    void* start = nullptr;
    const cudaError_t status = cudaMallocAsync(&start, size, cudaStreamPerThread);
    if (status == cudaErrorMemoryAllocation) {
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total));
        throw DeviceError("the GPU has too little memory for this render: another " +
                          std::to_string(size / megabyte + 1) + " MB are needed, and " +
                          std::to_string(free / megabyte) + " of its " + std::to_string(total / megabyte) +
                          " MB are free");
    }
    check(status);
    return {static_cast<std::byte*>(start), [](std::byte* memory) { cudaFreeAsync(memory, cudaStreamPerThread); }};
}

const void* Store::upload_bytes(std::span<const std::byte> bytes) {
    if (bytes.empty()) return nullptr;
    const std::size_t size = aligned(bytes.size());
    if (size > spare.size()) {
        const std::size_t fresh = std::max(size, megabyte / 16);
        spare = {held.emplace_back(allocate(fresh)).get(), fresh};
    }
    std::byte* const start = spare.data();
    spare = spare.subspan(size);
    copy(start, bytes.data(), bytes.size());
    return start;
}

std::span<const detail::BoundGroup> Scratch::keep(std::vector<detail::BoundGroup> groups) {
    take(0);
    return taken.back().groups = std::move(groups);
}

void* Scratch::take(std::size_t size) {
    size = aligned(size);
    std::size_t chunk = taken.back().chunk;
    std::size_t start = taken.back().end;
    for (; chunk < chunks.size() && start + size > chunks[chunk].size; start = 0) ++chunk;
    if (chunk == chunks.size())
        chunks.push_back(size > chunk_size() ? Chunk{allocate(size), size} : Chunk{allocate_chunk(), chunk_size()});
    taken.push_back({chunk, start + size});
    return chunks[chunk].memory.get() + start;
}

}  // namespace lucida::gpu
