#include <lucida/render/denoise.h>

#include <OpenImageDenoise/oidn.hpp>

namespace lucida {
namespace {

class OpenImageDenoise final : public Denoiser {
public:
    bool denoise(const NoisyImage& image, DenoiseQuality quality, int threads,
                 const std::stop_token& stop) const override {
        oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
        if (!device) throw_error(device);
        device.set("numThreads", threads);
        device.set("setAffinity", false);
        device.commit();

        oidn::FilterRef filter = device.newFilter("RT");
        const auto set = [&](const char* name, float* first) {
            if (first == nullptr) return;
            filter.setImage(name, first, oidn::Format::Float3, image.width, image.height, 0, image.pixel_bytes);
        };
        set("color", image.color);
        set("albedo", image.albedo);
        set("normal", image.normal);
        set("output", image.color);
        filter.set("hdr", true);
        filter.set("quality", quality == DenoiseQuality::best ? oidn::Quality::High : oidn::Quality::Fast);
        std::stop_token watched = stop;
        filter.setProgressMonitorFunction(
            [](void* token, double /*done*/) { return !static_cast<std::stop_token*>(token)->stop_requested(); },
            &watched);
        filter.commit();
        filter.execute();
        if (stop.stop_requested()) return false;
        throw_error(device);
        return true;
    }

private:
    static void throw_error(oidn::DeviceRef& device) {
        if (const char* message = nullptr; device.getError(message) != oidn::Error::None) {
            throw std::runtime_error(std::string("Open Image Denoise failed: ") + (message != nullptr ? message : ""));
        }
    }
};

}  // namespace
}  // namespace lucida

LUCIDA_SERVICE(lucida::OpenImageDenoise, "oidn", "Removes noise with Open Image Denoise, guided by albedo and normals.")
