/// Where a render runs. `LUCIDA_CUDA` is defined while a source is compiled a second time, for the GPU: batch loops
/// then launch kernels, and lanes lie in the GPU's memory.
#pragma once

#include <stdexcept>
#include <type_traits>

#ifdef LUCIDA_CUDA
/// Marks a class whose members each device defines in its own way.
#define LUCIDA_PER_DEVICE [[gnu::abi_tag("cuda")]]
#else
#define LUCIDA_PER_DEVICE
#endif

namespace lucida {

enum class Device { cpu, cuda };

/// The device is missing, is too small, or has failed.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

#ifdef LUCIDA_CUDA
namespace gpu {

/// Throws DeviceError unless it is success.
void check(cudaError_t status);
[[noreturn]] void refuse_host_loop();

/// Queues a kernel on the calling thread's stream.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), int blocks, int threads,
            const std::type_identity_t<Parameters>&... arguments) {
    if (blocks <= 0) return;
    cudaLaunchConfig_t shape{};
    shape.gridDim = dim3(blocks);
    shape.blockDim = dim3(threads);
    shape.stream = cudaStreamPerThread;
    check(cudaLaunchKernelEx(&shape, kernel, arguments...));
}

}  // namespace gpu
#endif

}  // namespace lucida
