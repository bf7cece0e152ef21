/// Removing the noise from a rendered image.
#pragma once

#include <lucida/plugin/service.h>
#include <lucida/render/image.h>

#include <stop_token>

namespace lucida {

enum class DenoiseQuality { fast, best };

/// Each of these points at the first of three floats in the first pixel. A guide may be null.
struct NoisyImage {
    int width = 0;
    int height = 0;
    std::size_t pixel_bytes = 0;
    float* color = nullptr;
    float* albedo = nullptr;
    float* normal = nullptr;
};

class Denoiser : public Object {
public:
    static constexpr Kind kind = Kind::denoiser;

    /// Replaces the colour. Returns false, with the colour spoilt, if `stop` cut it short.
    virtual bool denoise(const NoisyImage& image, DenoiseQuality quality, int threads,
                         const std::stop_token& stop) const = 0;
};

/// Whether a denoiser is installed. Opens nothing.
bool can_denoise(const Registry& registry);
/// Throws std::runtime_error, which says how to get one, if there is none.
std::unique_ptr<Denoiser> make_denoiser(Registry& registry);

/// Filters the colour of an image that was rendered with `RenderOptions::for_denoising`, and drops the guides that
/// this option added. Returns false, with the colour spoilt, if `stop` cut it short.
bool denoise(Registry& registry, Image& image, DenoiseQuality quality = DenoiseQuality::best,
             const std::stop_token& stop = {});

void drop_guides(Image& image);

/// The layers that guide a denoiser.
inline constexpr std::string_view albedo_guide = "guide.albedo";
inline constexpr std::string_view normal_guide = "guide.normal";

}  // namespace lucida
