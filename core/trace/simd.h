/// The vectors of the processor that this build is for.
#pragma once

#include <lucida/plugin/batch.h>

#define HWY_BROKEN_EMU128 0
#include <hwy/highway.h>

namespace lucida {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vectors that a block fills.
inline constexpr hn::CappedTag<Word, block_size> wide_words;
inline constexpr hn::CappedTag<float, block_size> wide_floats;
inline constexpr int wide_lanes = static_cast<int>(hn::MaxLanes(wide_words));
using WideWords = hn::Vec<decltype(wide_words)>;
using WideFloats = hn::Vec<decltype(wide_floats)>;

/// Appends the chosen lanes to a list, and writes up to a vector past its new end. Faster than a compressing store.
template <class D>
HWY_INLINE void append(D tag, hn::Vec<D> values, hn::Mask<D> chosen, hn::TFromD<D>* end) {
    hn::StoreU(hn::Compress(values, chosen), tag, end);
}

template <class D>
HWY_INLINE int count_of(D tag, hn::Mask<D> mask) {
    return static_cast<int>(hn::CountTrue(tag, mask));
}

/// Of the vector that starts at `first`, the lanes below `count`.
HWY_INLINE auto lanes_below(int first, int count) {
    const hn::RebindToSigned<decltype(wide_words)> tag;
    return hn::RebindMask(wide_words, hn::Iota(tag, 0) < hn::Set(tag, count - first));
}

HWY_INLINE WideWords lane_numbers(int first) { return hn::Iota(wide_words, 0) + hn::Set(wide_words, first); }

}  // namespace lucida
