#include "render/accelerator.h"

#include "plugin/library.h"

namespace lucida {
namespace {

const AcceleratorEntry& open_cuda() {
    const std::filesystem::path library = installed_plugins().parent_path() / "liblucida_cuda.so";
    if (!std::filesystem::exists(library)) {
        throw DeviceError("this Lucida was built without CUDA; build it again with nvcc on the PATH");
    }
    try {
        return *static_cast<const AcceleratorEntry*>(open_entry(library, "lucida_accelerator"));
    } catch (const std::exception& error) {
        throw DeviceError(std::string("cannot load the CUDA runtime: ") + error.what());
    }
}

const AcceleratorEntry& ready_cuda() {
    static const AcceleratorEntry& entry = open_cuda();
    entry.require();
    return entry;
}

}  // namespace

void require_device(Device device) {
    if (device == Device::cuda) ready_cuda();
}

std::unique_ptr<Accelerator> make_accelerator(const SceneData& scene, const View& view, const Accumulation& sums) {
    return std::unique_ptr<Accelerator>(ready_cuda().create(scene, view, sums));
}

}  // namespace lucida
