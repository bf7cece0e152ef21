#include <lucida/render/denoise.h>

#include <tbb/task_arena.h>

#include <algorithm>

namespace lucida {
namespace {

float* first_of(Image& image, std::string_view layer) {
    const auto found = std::ranges::find_if(image.channels, [&](const auto& name) { return name.starts_with(layer); });
    return found == image.channels.end() ? nullptr : &image.pixels[found - image.channels.begin()];
}

}  // namespace

void drop_guides(Image& image) {
    const std::size_t before = image.channels.size();
    std::erase_if(image.channels,
                  [](const auto& name) { return name.starts_with(albedo_guide) || name.starts_with(normal_guide); });
    const std::size_t after = image.channels.size();
    if (after == before) return;
    // The guides stand last.
    const std::size_t count = image.pixels.size() / before;
    for (std::size_t i = 1; i < count; ++i) {
        for (std::size_t c = 0; c < after; ++c) image.pixels[i * after + c] = image.pixels[i * before + c];
    }
    image.pixels.resize(count * after);
}

bool can_denoise(const Registry& registry) { return !registry.types(Kind::denoiser).empty(); }

std::unique_ptr<Denoiser> make_denoiser(Registry& registry) {
    if (!can_denoise(registry)) {
        throw std::runtime_error(
            "denoising needs Open Image Denoise, which this build lacks. Put micromamba, mamba or conda on the PATH "
            "and start ./run again, which installs it from conda-forge; or install it yourself and build again");
    }
    return make_service<Denoiser>(registry, registry.types(Kind::denoiser).front());
}

bool denoise(Registry& registry, Image& image, DenoiseQuality quality, const std::stop_token& stop) {
    const NoisyImage noisy{.width = image.width,
                           .height = image.height,
                           .pixel_bytes = image.channels.size() * sizeof(float),
                           .color = image.pixels.data(),
                           .albedo = first_of(image, albedo_guide),
                           .normal = first_of(image, normal_guide)};
    const bool done = make_denoiser(registry)->denoise(noisy, quality, tbb::this_task_arena::max_concurrency(), stop);
    drop_guides(image);
    return done;
}

}  // namespace lucida
