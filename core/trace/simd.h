/// The vectors of the processor that this build is for.
#pragma once

#include <lucida/plugin/batch.h>

#define HWY_BROKEN_EMU128 0
#include <hwy/highway.h>

#include <array>

namespace lucida {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vectors that a block fills.
inline constexpr hn::CappedTag<Word, block_size> wide_words;
inline constexpr hn::CappedTag<float, block_size> wide_floats;
inline constexpr int wide_lanes = static_cast<int>(hn::MaxLanes(wide_words));
using WideWords = hn::Vec<decltype(wide_words)>;
using WideFloats = hn::Vec<decltype(wide_floats)>;

/// For each mask of eight lanes, the numbers of those that are set.
inline constexpr auto lanes_in_mask = [] {
    std::array<std::array<uint8_t, 8>, 256> table{};
    for (unsigned mask = 0; mask < 256; ++mask) {
        for (uint8_t lane = 0, place = 0; lane < 8; ++lane) {
            if ((mask >> lane & 1U) != 0) table[mask][place++] = lane;
        }
    }
    return table;
}();

/// Moves the chosen lanes to the front. Without AVX-512, Highway 1.0's own copies its table to the stack at each call.
template <class D>
HWY_INLINE hn::Vec<D> compress(D tag, hn::Vec<D> values, hn::Mask<D> chosen) {
    if constexpr (HWY_TARGET <= HWY_AVX3 || hn::MaxLanes(D()) > 8) {
        return hn::Compress(values, chosen);
    } else {
        uint8_t mask[8] = {};
        hn::StoreMaskBits(tag, chosen, mask);
        const auto lanes = hn::LoadU(hn::Rebind<uint8_t, D>(), lanes_in_mask[mask[0]].data());
        return hn::TableLookupLanes(values, hn::IndicesFromVec(tag, hn::PromoteTo(hn::RebindToSigned<D>(), lanes)));
    }
}

/// Appends the chosen lanes to a list, and writes up to a vector past its new end. Faster than a compressing store.
template <class D>
HWY_INLINE void append(D tag, hn::Vec<D> values, hn::Mask<D> chosen, hn::TFromD<D>* end) {
    hn::StoreU(compress(tag, values, chosen), tag, end);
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

HWY_INLINE WideFloats floats_at(Columns columns, Lane first, int word) {
    return hn::BitCast(wide_floats, hn::Load(wide_words, &columns.word(first, word)));
}

HWY_INLINE WideWords lane_numbers(int first) { return hn::Iota(wide_words, 0) + hn::Set(wide_words, first); }

}  // namespace lucida
