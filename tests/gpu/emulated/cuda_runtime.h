/// Stands in for as much of CUDA as Lucida uses, on the CPU: a card with one processor, whose streams do their work
/// at once. It tests the kernels' logic, and says nothing of races, of nvcc or of speed.
#pragma once

#include <cstdlib>
#include <cstring>
#include <functional>

#define __global__
#define __device__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
#define __shared__ static thread_local

struct dim3 {
    constexpr dim3(unsigned size = 0) : x(size) {}
    unsigned x;
};
struct alignas(8) float2 {
    float x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};

extern constinit thread_local dim3 threadIdx;
extern constinit thread_local dim3 blockIdx;
extern constinit thread_local dim3 blockDim;

unsigned __ballot_sync(unsigned threads, bool vote);
int __syncthreads_count(bool vote);
inline void __syncthreads() { __syncthreads_count(false); }
inline void __syncwarp() { __ballot_sync(~0U, false); }
inline void __threadfence() {}
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }

template <class T>
T atomicAdd(T* sum, T more) {
    const T before = *sum;
    *sum += more;
    return before;
}

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum CudaConstant {
    cudaStreamPerThread,
    cudaMemcpyDefault,
    cudaEventDisableTiming,
    cudaDevAttrMultiProcessorCount,
    cudaMemPoolAttrReleaseThreshold
};
struct CUevent_st {};
using cudaEvent_t = CUevent_st*;
using cudaMemPool_t = void*;

struct cudaLaunchConfig_t {
    dim3 gridDim;
    dim3 blockDim;
    int stream;
};

void run_emulated_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel);

template <class Kernel, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* shape, Kernel kernel, const Arguments&... arguments) {
    run_emulated_grid(shape->gridDim.x, shape->blockDim.x, [&] { kernel(arguments...); });
    return cudaSuccess;
}

/// Fresh memory holds rubbish.
cudaError_t cudaMallocAsync(void** start, std::size_t size, int stream);
cudaError_t cudaFreeAsync(void* start, int stream);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);

inline cudaError_t cudaMallocHost(void** start, std::size_t size) { return *start = std::malloc(size), cudaSuccess; }
inline cudaError_t cudaFreeHost(void* start) { return std::free(start), cudaSuccess; }
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, int /*kind*/, int /*stream*/) {
    return std::memcpy(to, from, size), cudaSuccess;
}
inline cudaError_t cudaMemsetAsync(void* start, int byte, std::size_t size, int /*stream*/) {
    return std::memset(start, byte, size), cudaSuccess;
}
inline cudaError_t cudaDriverGetVersion(int* version) { return *version = 1, cudaSuccess; }
inline cudaError_t cudaDeviceGetAttribute(int* value, int /*which*/, int /*device*/) { return *value = 1, cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t /*status*/) { return "an emulated failure"; }

inline constexpr auto nothing_to_do = [](auto... /*arguments*/) { return cudaSuccess; };
inline constexpr auto cudaDeviceGetDefaultMemPool = nothing_to_do;
inline constexpr auto cudaEventCreateWithFlags = nothing_to_do;
inline constexpr auto cudaEventDestroy = nothing_to_do;
inline constexpr auto cudaEventRecord = nothing_to_do;
inline constexpr auto cudaEventSynchronize = nothing_to_do;
inline constexpr auto cudaInitDevice = nothing_to_do;
inline constexpr auto cudaMemPoolSetAttribute = nothing_to_do;
inline constexpr auto cudaStreamSynchronize = nothing_to_do;
