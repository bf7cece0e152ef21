/// Reconstruction filters: `<rfilter>`. They are separable, and need no normalising. A filter's struct has
///
///     float support() const;                           the radius in pixels, at most 8
///     float weight(float offset) const;                for offsets within the support
#pragma once

#include <lucida/math/functions.h>
#include <lucida/plugin/adapter.h>

namespace lucida {

class Filter : public Object {
public:
    static constexpr Kind kind = Kind::filter;

    float support = 0.5F;

    virtual void weights(const Batch<float, float>& batch) const = 0;
};

template <class T>
class FilterAdapter final : public Adapter<Filter, T> {
public:
    explicit FilterAdapter(Setup& setup) : Adapter<Filter, T>(setup) { this->support = this->self.support(); }

    void weights(const Batch<float, float>& batch) const override {
        this->run(batch, [] LUCIDA_GPU(const T& filter, float x) {
            return abs(x) <= filter.support() ? filter.weight(x) : 0.0F;
        });
    }
};

}  // namespace lucida

#define LUCIDA_FILTER(T, type) LUCIDA_PLUGIN(::lucida::FilterAdapter<T>, T, type)
