/// Phase functions: `<phase>`, the directions in which a medium scatters. They are written like materials, but in
/// world space and without a cosine. `wo` points back along the path. A phase function's struct has
///
///     Scattering evaluate(Vec3 wo, Vec3 wi) const;
///     Bounce sample(Vec3 wo, Random random) const;
///
/// and may have `void prepare(Setup&)`.
#pragma once

#include <lucida/material.h>

namespace lucida {

/// How a medium without a phase function scatters.
struct EvenScattering {
    static constexpr float density = inv_pi / 4;

    LUCIDA_KERNEL static Scattering evaluate(Vec3 /*wo*/, Vec3 /*wi*/) { return {.value = density, .pdf = density}; }
    LUCIDA_KERNEL static Bounce sample(Vec3 /*wo*/, Random random) {
        return {.wi = uniform_sphere(random.direction), .weight = 1, .pdf = density, .lobe = Lobe::diffuse};
    }
};

class Phase : public Object {
public:
    static constexpr Kind kind = Kind::phase;

    virtual void evaluate(const Batch<DirectionPair, Scattering>& batch) const = 0;
    virtual void sample(const Batch<BounceQuery, Bounce>& batch) const = 0;
};

template <class T>
class PhaseAdapter final : public Adapter<Phase, T> {
public:
    using Adapter<Phase, T>::Adapter;

    void evaluate(const Batch<DirectionPair, Scattering>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& phase, const DirectionPair& d) { return phase.evaluate(d.wo, d.wi); });
    }

    void sample(const Batch<BounceQuery, Bounce>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& phase, const BounceQuery& q) { return phase.sample(q.wo, q.random); });
    }
};

}  // namespace lucida

#define LUCIDA_PHASE(T, type) LUCIDA_PLUGIN(::lucida::PhaseAdapter<T>, T, type)
