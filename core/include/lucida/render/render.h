/// One image of a Scene. The command line and the editor both drive this.
#pragma once

#include <lucida/render/checkpoint.h>
#include <lucida/render/inspection.h>
#include <lucida/scene/scene.h>

#include <optional>
#include <stop_token>

namespace lucida {

struct RenderState;

/// Whatever is left empty comes from the scene.
struct RenderOptions {
    std::optional<int> samples{};
    std::optional<Size> size{};
    std::optional<Region> crop{};
    std::optional<uint32_t> seed{};
    /// Another type keeps each parameter of the scene's that it declares.
    std::string integrator{};
    std::string sampler{};
    /// A sensor's id, or its position among the scene's sensors, from 0.
    std::string camera{};
    /// A `<sensor>` from outside the scene, such as a viewport's.
    NodePtr camera_node{};
    /// Added to the camera's shutter times.
    float time = 0;
    /// Show something soon: the first passes take one sample a pixel. The last bits differ from a final render's.
    bool preview = false;
    /// Extra outputs, beside those that the scene asks for.
    std::vector<Layer> layers{};
    /// Adds the guides that `denoise` needs, and keeps each pixel's noise independent of its neighbours'.
    bool for_denoising = false;
    /// If positive, tiles take only the samples that bring the image's relative error down to about this.
    float noise = 0;
    /// Keeps, at a cost in memory, what a later render needs to add samples to these with the same bits.
    bool extendable = false;
    /// Covers the image with one sample a pixel, and then with four, before it begins in earnest. The bits of the
    /// finished image stay the same.
    bool hurried = false;
    /// False keeps the integrator from guiding its paths, so that the CPU draws the same samples as a GPU.
    bool may_guide = true;
    Device device = Device::cpu;
};

/// A part of a render's work: to bring these tiles up to this many samples, or to all that the render takes.
struct Share {
    std::vector<int> tiles{};
    int samples = std::numeric_limits<int>::max();
};

struct Progress {
    double fraction = 0;
    int samples = 0;  ///< What every pixel has had.
    bool pass_ended = false;
};

struct RenderStatistics {
    uint64_t samples = 0;
    uint64_t rays = 0;
    uint64_t shadow_rays = 0;
    uint64_t non_finite_samples = 0;  ///< These were left out of the image.
    double seconds = 0;
};

class Render {
public:
    /// Throws SceneError for a camera, film, option or plugin that cannot be used, and DeviceError.
    explicit Render(std::shared_ptr<const Scene> scene, const RenderOptions& options = {});
    Render(const Render&) = delete;
    Render& operator=(const Render&) = delete;
    ~Render();

    /// Renders until all samples are in (true) or `stop` is requested (false); a later call goes on from there.
    /// `report` is called often, from one worker at a time. The image is the same for any number of threads.
    bool run(const std::stop_token& stop = {}, const std::function<void(const Progress&)>& report = {});
    bool run(const Share& share, const std::stop_token& stop = {},
             const std::function<void(const Progress&)>& report = {});

    /// The crop as far as it has come. May be called from any thread while `run` works.
    Image image() const;
    RenderStatistics statistics() const;

    /// To save, or to restore while `run` rests.
    Accumulation& sums();
    const Accumulation& sums() const;
    /// Of all but the scene.
    Fingerprint fingerprint() const;
    /// Whether the integrator works on the whole image before each pass, however few tiles are rendered.
    bool has_passes() const;

    Size size() const;
    Region crop() const;
    int samples() const;
    uint32_t seed() const;
    /// The sensor in use: the scene's, or the one made to frame a scene without any.
    NodePtr camera() const;

    /// These take positions on the whole film, in pixels, and may be called while `run` works.
    std::optional<Pick> pick(Vec2 pixel) const;
    /// For each pixel of the crop, the object and distance that its centre shows: -1 and infinity for nothing.
    std::vector<Pick> pick_map() const;
    /// Every ray of one sample of a pixel, parents first.
    std::vector<InspectedRay> inspect(int x, int y, int sample = 0) const;

private:
    std::unique_ptr<RenderState> state;
};

/// Reads all of the scene's files.
Fingerprint fingerprint_of(const Scene& scene);

/// Throws DeviceError, with the cause, unless renders can run on the device.
void require_device(Device device);

/// How many threads a render would use here: see `with_threads`.
int thread_count();

}  // namespace lucida
