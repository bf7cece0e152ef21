/// Only the driver's own interface gives such memory. It is reached through the runtime, so that this library also
/// loads where there is no driver.

#include "cuda/memory.h"

#include <cuda.h>

#include <mutex>

namespace lucida::gpu {
namespace {

template <class Function>
Function* driver(const char* name) {
    void* function = nullptr;
    check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
    return reinterpret_cast<Function*>(function);
}

#define DRIVER(name) driver<decltype(name)>(#name)

/// Null if the card cannot compress, or is full.
std::byte* map_compressible(std::size_t size) {
    int able = 0;
    DRIVER(cuDeviceGetAttribute)(&able, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0);
    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
    std::size_t unit = 0;
    if (able == 0 ||
        DRIVER(cuMemGetAllocationGranularity)(&unit, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS)
        return nullptr;
    size = (size + unit - 1) / unit * unit;
    CUmemGenericAllocationHandle pages = 0;
    if (DRIVER(cuMemCreate)(&pages, size, &kind, 0) != CUDA_SUCCESS) return nullptr;
    CUdeviceptr start = 0;
    const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (DRIVER(cuMemAddressReserve)(&start, size, 0, 0, 0) != CUDA_SUCCESS ||
        DRIVER(cuMemMap)(start, size, 0, pages, 0) != CUDA_SUCCESS ||
        DRIVER(cuMemSetAccess)(start, size, &access, 1) != CUDA_SUCCESS) {
        throw DeviceError("the GPU failed to map its memory");
    }
    return std::bit_cast<std::byte*>(start);
}

}  // namespace

Memory allocate_chunk() {
    // Never unmapped, as the runtime's pool keeps what is freed: the next render takes them again.
    static auto* const spares = new std::vector<std::byte*>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::byte* const start = spares->empty() ? map_compressible(chunk_size()) : spares->back();
    if (start == nullptr) return allocate(chunk_size());
    std::erase(*spares, start);
    return {start, [](std::byte* freed) {
                const std::scoped_lock returning(mutex);
                spares->push_back(freed);
            }};
}

}  // namespace lucida::gpu
