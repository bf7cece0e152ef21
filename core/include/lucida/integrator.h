/// Integrators: `<integrator>`. An integrator's struct has
///
///     void render(Wave&) const;       takes camera rays from the wave until it has no more, and adds their light
///
/// and may have
///
///     void prepare(Setup&);
///     std::unique_ptr<PassData> begin_pass(Pass&) const;     work for the whole image, such as a photon map,
///     int samples_per_pass() const;                          done anew after so many samples a pixel
///     int samples() const;                                   if positive, replaces the sampler's count
///     static constexpr bool splats = true;                   it calls `Wave::splat`
///     Media media() const;                                   default: `Media::refused`
#pragma once

#include <lucida/render/layer.h>
#include <lucida/render/wave.h>

#include <functional>
#include <memory>
#include <optional>

namespace lucida {

/// What an integrator does with a scene that has media.
enum class Media { refused, ignored, rendered };

class PassData {
public:
    virtual ~PassData() = default;

    /// If set, all camera rays of the pass start at this share of the time for which the shutter is open.
    std::optional<float> shutter;
};

class Pass {
public:
    int index = 0;

    /// Runs `work(wave, job)` for each job, on all threads. These waves start no camera rays.
    virtual void parallel(int jobs, const std::function<void(Wave&, int)>& work) = 0;

protected:
    ~Pass() = default;
};

class Integrator : public Object {
public:
    static constexpr Kind kind = Kind::integrator;

    int samples_per_pass = 0;  ///< Zero if it needs no passes.
    int samples = 0;           ///< If positive, it replaces the sampler's `sample_count`.
    bool splats = false;
    bool guided = false;
    Media media = Media::refused;
    std::vector<Layer> layers;  ///< Extra outputs that core is to add to the image.
    Ref<Integrator> inner{};    ///< Renders in this one's place.

    virtual void render(Wave& wave) const = 0;
    virtual std::unique_ptr<PassData> begin_pass(Pass& /*pass*/) const { return nullptr; }
};

template <class T>
class IntegratorAdapter final : public Adapter<Integrator, T> {
public:
    explicit IntegratorAdapter(Setup& setup) : Adapter<Integrator, T>(setup) {
        if constexpr (requires { this->self.samples_per_pass(); })
            this->samples_per_pass = this->self.samples_per_pass();
        if constexpr (requires { this->self.samples(); }) this->samples = this->self.samples();
        if constexpr (requires { this->self.guided(); }) this->guided = this->self.guided();
        if constexpr (requires { T::splats; }) this->splats = T::splats;
        if constexpr (requires { this->self.media(); }) this->media = this->self.media();
    }

    void render(Wave& wave) const override { this->self.render(wave); }

    std::unique_ptr<PassData> begin_pass([[maybe_unused]] Pass& pass) const override {
        if constexpr (requires { this->self.begin_pass(pass); }) return this->self.begin_pass(pass);
        return nullptr;
    }
};

}  // namespace lucida

#define LUCIDA_INTEGRATOR(T, type) LUCIDA_PLUGIN(::lucida::IntegratorAdapter<T>, T, type)
