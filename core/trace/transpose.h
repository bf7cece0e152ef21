/// Turns rows of four words, one for each lane, into four vectors, and back.
#pragma once

#include "trace/simd.h"

namespace lucida {

/// Quarter q of the vector holds four words of `row(first + 4 q)`.
template <class D, class Row>
HWY_INLINE hn::Vec<D> load_quarters(D tag, const Row& row, int first) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return hn::LoadU(tag, row(first));
#if HWY_TARGET <= HWY_AVX3
    } else if constexpr (hn::MaxLanes(D()) == 16) {
        // Highway has no insert of a quarter, which takes it straight from memory.
        const auto quarter = [&](int q)
                                 LUCIDA_LAMBDA { return hn::LoadU(hn::Full128<Word>(), row(first + 4 * q)).raw; };
        const __m512i half = _mm512_inserti32x4(_mm512_castsi128_si512(quarter(0)), quarter(1), 1);
        return {_mm512_inserti32x4(_mm512_inserti32x4(half, quarter(2), 2), quarter(3), 3)};
#endif
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, load_quarters(half, row, first + static_cast<int>(hn::MaxLanes(half))),
                           load_quarters(half, row, first));
    }
}

template <class D, class Row>
HWY_INLINE void store_quarters(D tag, hn::Vec<D> words, const Row& row, int first) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::StoreU(words, tag, row(first));
    } else {
        const hn::Half<D> half;
        store_quarters(half, hn::LowerHalf(half, words), row, first);
        store_quarters(half, hn::UpperHalf(half, words), row, first + static_cast<int>(hn::MaxLanes(half)));
    }
}

/// Transposes the 4 x 4 words in each quarter.
HWY_INLINE void transpose(std::array<WideWords, 4>& v) {
    const WideWords a = hn::InterleaveLower(wide_words, v[0], v[2]);
    const WideWords b = hn::InterleaveLower(wide_words, v[1], v[3]);
    const WideWords c = hn::InterleaveUpper(wide_words, v[0], v[2]);
    const WideWords d = hn::InterleaveUpper(wide_words, v[1], v[3]);
    v[0] = hn::InterleaveLower(wide_words, a, b);
    v[1] = hn::InterleaveUpper(wide_words, a, b);
    v[2] = hn::InterleaveLower(wide_words, c, d);
    v[3] = hn::InterleaveUpper(wide_words, c, d);
}

/// Vector k holds word k of each `row(lane)`.
template <class Row>
HWY_INLINE std::array<WideWords, 4> load_columns(const Row& row) {
    std::array v{load_quarters(wide_words, row, 0), load_quarters(wide_words, row, 1),
                 load_quarters(wide_words, row, 2), load_quarters(wide_words, row, 3)};
    transpose(v);
    return v;
}

}  // namespace lucida
