/// Samplers: `<sampler>`. Core adds the parameters `sample_count` and `seed`. A sampler's struct has
///
///     Random sample(uint32_t stream, uint32_t index) const;
///
/// `stream` is a hash of the pixel, the dimension and the seed; `index` counts the pixel's samples.
#pragma once

#include <lucida/math/warp.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

struct SampleQuery {
    uint32_t stream = 0;
    uint32_t index = 0;
};

class Sampler : public Object {
public:
    static constexpr Kind kind = Kind::sampler;

    virtual void sample(const Batch<SampleQuery, Random>& batch) const = 0;
};

template <class T>
class SamplerAdapter final : public Adapter<Sampler, T> {
public:
    using Adapter<Sampler, T>::Adapter;

    void sample(const Batch<SampleQuery, Random>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& sampler, SampleQuery q) { return sampler.sample(q.stream, q.index); });
    }
};

}  // namespace lucida

#define LUCIDA_SAMPLER(T, type) LUCIDA_PLUGIN(::lucida::SamplerAdapter<T>, T, type)
